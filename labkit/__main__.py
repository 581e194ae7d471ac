"""`python -m labkit` is the `labkit` command."""

from labkit.cli.main import main

raise SystemExit(main())
