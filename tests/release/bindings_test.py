"""All that a release's C# and Python bindings made public is still there, with the same types."""

import dataclasses
import enum
import importlib
import inspect
import os
import shutil
import sys
import unittest
from typing import Any

from harness import until
from kept import KEPT, ReleaseCase


def surface_of(thing: Any) -> Any:
    if isinstance(thing, enum.EnumMeta):
        return {name: int(getattr(thing, name)) for name in thing.__members__}
    if inspect.isfunction(thing):
        return {
            name: "by name" if parameter.kind == parameter.KEYWORD_ONLY else place
            for place, (name, parameter) in enumerate(inspect.signature(thing).parameters.items())
        }
    if not inspect.isclass(thing):
        return thing if isinstance(thing, int) else "member"
    own = {name: member for name, member in vars(thing).items() if not name.startswith("_")}
    if "__init__" in vars(thing) and not dataclasses.is_dataclass(thing):
        own["__init__"] = thing.__init__
    fields = getattr(thing, "__annotations__", {})
    return {**dict.fromkeys(fields, "member"), **{name: surface_of(own[name]) for name in own}}


class Bindings(ReleaseCase):
    def test_python(self):
        prefix = self.install()
        sys.path.insert(0, str(prefix / "share/tickmarch/python"))
        os.environ["LIBTICKMARCH"] = str(next(prefix.rglob("libtickmarch_client.so.1")))
        package = importlib.import_module("tickmarch")
        names = package.__all__
        self.as_released("python", {name: surface_of(getattr(package, name)) for name in names})

        with package.Client(self.serve("--scenario", "sandbox.json").address("udp")) as client:
            until(lambda: client.poll(0.025) and client.status.synced)
            types = [dataclasses.asdict(kind) for kind in client.match.unit_types]
        self.as_released("sandbox-types", types)

    @unittest.skipUnless(shutil.which("mcs"), "needs Mono")
    def test_csharp(self):
        sources = (self.install() / "share/tickmarch/csharp").glob("*.cs")
        self.call("mcs", "-out:Surface.exe", KEPT.parent / "Surface.cs", *sources)
        members = self.call("mono", "Surface.exe").splitlines()
        self.as_released("csharp", dict.fromkeys(members, True))
