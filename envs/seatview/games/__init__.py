"""The built-in games, each a package with a `SPEC`. A later version is a package such as `dominoes_v1`."""
