"""Each handler carries out one kind of command, and the modules here group them by subject.

A handler registers itself with a decorator from `routes`. Every module here is loaded below, so a
new one needs no mention anywhere else.
"""

import importlib
import pkgutil

for _module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_module.name}")
