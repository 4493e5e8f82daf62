"""Articles on three subjects with two specialities each, for the tests that score or plot a whole grove."""

import numpy as np
import polars as pl

SUBJECTS = {
    "space": "planet orbit galaxy comet nebula gravity",
    "food": "recipe kitchen flavour dinner oven spoon",
    "music": "melody rhythm concert chord tempo audience",
}
SPECIALITIES = {
    "space/flight": "rocket capsule astronaut booster fuel shuttle thruster cockpit",
    "space/sky": "telescope lens mirror eclipse observatory quasar spectrum dome",
    "food/baking": "flour yeast dough butter pastry biscuit crust icing",
    "food/fish": "salmon trout oyster shrimp lobster herring mussel fillet",
    "music/strings": "violin cello viola harp quartet fiddle rosin sonata",
    "music/brass": "trumpet trombone tuba horn bugle valve fanfare cornet",
}
LENGTH = 16


def articles(n=240, seed=0):
    rng, rows = np.random.default_rng(seed), []
    for number in range(n):
        desk = list(SPECIALITIES)[number % 6]
        words = f"{SUBJECTS[desk.split('/')[0]]} {SPECIALITIES[desk]}".split()
        rows.append({"id": f"a{number}", "text": ", ".join(rng.choice(words, LENGTH)), "desk": desk})
    return pl.DataFrame(rows)


def subject_of(words):
    return next(desk.split("/")[0] for desk, own in SPECIALITIES.items() if set(own.split()) & set(words))
