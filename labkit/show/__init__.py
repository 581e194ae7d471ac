"""`explain`, `report` and `plot`: one file for each kind of result."""

from importlib import import_module
from pkgutil import iter_modules

# Importing a file registers its methods with the generics.
for _module in iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")
