"""The built-in games, one package each, with its `SPEC`. A later version is a package such as `dominoes_v1`."""
