"""Programs in C++ and C that were written for a release still build and run."""

import json
import re
from pathlib import Path

from kept import BUILD, KEPT, ReleaseCase

PROGRAMS = KEPT / "programs"
IN_ARRAYS = ("TickmarchUnit", "TickmarchPoint")  # so these may not grow


def layout_printer(header: str) -> str:
    """C that prints every value, size and offset that the header declares, and repeats each of its
    functions, which does not compile beside one of another type."""
    header = re.sub(r"/\*.*?\*/", "", header, flags=re.S)
    facts = ["TICKMARCH_NO_UNIT", *(f"sizeof({name})" for name in IN_ARRAYS)]
    for values in re.findall(r"enum \{(.*?)\}", header, re.S):
        facts += re.findall(r"TICKMARCH_\w+", values)
    for name, members in re.findall(r"struct (\w+) \{(.*?)\}", header, re.S):
        for member in re.findall(r"(\w+)[,;]", members):
            facts += [f"offsetof({name}, {member})", f"sizeof((({name}*)0)->{member})"]
    return "\n".join([
        "#include <stddef.h>", "#include <stdio.h>", '#include "client_c.h"',
        *re.findall(r"^TICKMARCH_API [^;]*;", header, re.M), "int main(void) {",
        *(f'printf("{fact} %ld\\n", (long){fact});' for fact in facts), "}\n",
    ])


class Programs(ReleaseCase):
    def layout(self, headers: Path) -> list[str]:
        self.write("layout.c", layout_printer((PROGRAMS / "client_c.h").read_text()))
        self.call("cc", "-I", headers, "layout.c", "-o", "layout")
        return self.call("./layout").splitlines()

    def test_the_c_abi_has_its_values_layouts_and_functions(self):
        prefix, released = self.install(), self.layout(PROGRAMS)
        self.assertIn("offsetof(TickmarchUnit, velocity_y) 24", released)
        self.assertIn("TICKMARCH_CAUSE_PROTOCOL_ERROR 17", released)
        self.assertEqual(self.layout(prefix / "include/tickmarch/net"), released)
        (library,) = prefix.rglob("libtickmarch_client.so.1")
        exported = re.findall(r" T (\w+)", self.call("nm", "-D", library))
        self.as_released("symbols", dict.fromkeys(exported, True))

    def test_the_installed_files_are_in_their_places(self):
        prefix = self.install()
        wanted = ("include/**/*.h", "bin/*", "share/tickmarch/schema/*", "share/tickmarch/deploy/*")
        files = [str(file.relative_to(prefix)) for some in wanted for file in prefix.glob(some)]
        files += [file.name for file in prefix.rglob("*.pc")]
        self.as_released("installed", dict.fromkeys(sorted(files), True))

    def test_they_build_against_the_package_and_do_as_they_did(self):
        cache = (BUILD / "CMakeCache.txt").read_text()
        elsewhere = re.findall(r"^CMAKE_PREFIX_PATH:\w+=(.*)", cache, re.M)
        path = ";".join([str(self.install()), *elsewhere])
        self.call("cmake", "-S", PROGRAMS, "-B", "built", f"-DCMAKE_PREFIX_PATH={path}")
        self.call("cmake", "--build", "built")

        ran = self.call("built/relics", "run", PROGRAMS / "relics.json", "--record", "relics.tmr")
        first = json.loads(ran)["result"]["players"][0]
        self.assertEqual([first[key] for key in ("player", "team", "relics", "arrivals")],
                         [1, 1, 2, 1])
        self.assertIn("verified", self.call("built/relics", "replay", "verify", "relics.tmr"))
        events = self.tickmarch("replay", "export", "relics.tmr", "--events", "-")
        self.assertEqual(events.count(",found,"), 2)

        heard = self.call("built/listener", KEPT / "wire/match.tape", "ada.token")
        self.as_released("match.tape", heard.splitlines())

        server = self.serve("--scenario=hosted.json", "--password-file=password.txt", "--debug")
        self.assertEqual(self.call("built/visitor", server.address("udp")), "as it was\n")
