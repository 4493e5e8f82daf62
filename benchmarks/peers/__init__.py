"""The peers. Those that need an environment of their own are scripts, which `running.peer` starts."""
