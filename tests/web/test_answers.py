import json
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.web.conftest import HOSTILE
from topicgrove.web import uploads


@pytest.mark.parametrize(
    ("address", "arguments"),
    [
        ("search?q=telescopes", "search telescopes"),
        ('search?q="a+AND+(', 'search "a AND ('),
        (
            "search?q=concert&limit=3&offset=2&source=daily.csv&where.year=2016..2020&language=en",
            "search concert --limit 3 --offset 2 --source daily.csv --where year=2016..2020 --language en",
        ),
        ("documents?topic=t2", "search --topic t2"),
        ("related?id=a005&source=weekly.csv", "search --related a005 --source weekly.csv"),
        ("trends?by=year&topic=t1", "trends --by year --topic t1"),
        ("trends?by=year&adjust=desk&adjust=source&level=2", "trends --by year --adjust desk source --level 2"),
    ],
)
def test_the_api_answers_as_the_command_does(client, command, grove, address, arguments):
    name, *rest = arguments.split()
    assert client.get(f"api/{address}").json() == json.loads(command(name, grove.path, *rest, "--json").out)


def test_an_upload_is_answered_as_the_command_answers_the_file(client, command, grove, tmp_path):
    file = tmp_path / "notes.md"
    file.write_text("# Bread\n\nFlour, *yeast* and butter go into the oven.")
    answer = client.post("api/search?name=notes.md", content=file.read_bytes()).json()
    assert answer == json.loads(command("search", grove.path, "--file", file, "--json").out)
    assert answer["documents"]


def test_a_posted_text_is_never_taken_for_a_path(client, tmp_path):
    (tmp_path / "x.txt").write_text("flour yeast butter oven")
    bodies = (tmp_path / "x.txt").read_bytes(), bytes(tmp_path / "x.txt")
    assert ["yeast" in client.post("api/search", content=body).text for body in bodies] == [True, False]


def test_a_topic_tells_its_mix_of_sources(client, grove):
    own = Counter(source for source, path in grove.documents["source", "path"].iter_rows() if path.startswith("t1/"))
    sources = client.get("api/topic?id=t1").json()["sources"]
    assert [(source["name"], source["documents"]) for source in sources] == own.most_common()


def test_the_columns_come_with_their_values(client):
    filters = {column["name"]: column for column in client.get("api/columns").json()["filters"]}
    assert filters["source"]["values"] == [
        {"value": "daily.csv", "documents": 360},
        {"value": "weekly.csv", "documents": 40},
    ]
    assert filters["year"]["range"] == "2015..2024"


def test_a_document_comes_as_it_was_given(client):
    assert client.get("api/document?id=a000&source=weekly.csv").json()["title"] == HOSTILE


@pytest.mark.parametrize(
    ("address", "status", "cause"),
    [
        ("api/search", 400, "'q' is missing"),
        ("api/search?q=a&limit=many", 400, "limit=many"),
        ("api/search?q=a&limit=1001", 400, "1,000"),
        ("api/search?q=a&offset=-1", 400, "offset=-1"),
        ("api/search?q=a&year=2020", 400, "where.COLUMN"),
        ("api/search?q=a&where.yaer=2020", 400, "year"),
        ("api/search?q=a&topic=t1&topic=t2", 400, "twice"),
        ("api/topic?id=t999", 400, "t999"),
        ("api/document?id=a000", 400, "several sources"),
        ("api/colouring?id=a100&level=9", 400, "level 9"),
        ("api/nothing", 404, "Not Found"),
        ("%2e%2e/app.py", 404, "Not Found"),
    ],
)
def test_a_mistake_is_told_in_json(client, address, status, cause):
    response = client.get(address)
    assert response.status_code == status and cause in response.json()["error"]


def test_a_file_that_cannot_be_read_is_named(client):
    response = client.post("api/search?name=scan.pdf", content=b"%PDF-1.4 and then nothing")
    assert response.status_code == 400 and "scan.pdf" in response.json()["error"]


@pytest.mark.parametrize("declared", [True, False])
def test_an_upload_over_the_limit_is_refused(client, monkeypatch, declared):
    monkeypatch.setattr(uploads, "UPLOAD_LIMIT", 1200)
    bodies = b"flour " * 200, b"flour " * 201
    answers = [client.post("api/search", content=body if declared else iter([body])) for body in bodies]
    assert [answer.status_code for answer in answers] == [200, 413]


def test_sixteen_clients_get_the_answers_that_one_gets(client):
    addresses = ["api/search?q=violin", "api/related?id=a100", "api/documents?topic=t1", "api/colouring?id=a101"]
    alone = [client.get(address).raise_for_status().json() for address in addresses]
    with ThreadPoolExecutor(16) as pool:
        assert list(pool.map(lambda address: client.get(address).json(), addresses * 16)) == alone * 16
