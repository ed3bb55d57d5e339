"""For each row of docs/limits.md that quotes an error: calls that have n of what it limits."""

import json
import struct

from formats import (
    FLOOR, UNIT, File, map_info, moving_ai, native, native_terrain, png, repeated, replay,
    replay_chunk, rules, scenario, serve, tmx, tmx_objects, zstd,
)

# What is asked of a call that is just at the limit.
WORKS = "it succeeds"
PASSES = "it may fail, but for another reason"
COSTLY = "it is not made"

MIB = 1 << 20


def graphs(n):
    """The last factor is the number of teams, so n is rounded up to the next that they can make."""
    teams = -(-n // (2048 * 2048 * 32))
    types = {str(i) if i else "a": {"radius": 0.2 + i / 100} for i in range(32)}
    return scenario(moving_ai(2048, 2048), unit_types=types, fog=True, teams=[*range(1, teams + 1)])


def queued_orders(n):
    move = {"player": 1, "order": "move", "units": [0], "queued": True}
    orders = [{**move, "tick": i, "to": [7, 7 * (i % 2)]} for i in range(n + 1)]
    return scenario(ticks=n + 2, unit_types={"a": {"speed": 0.25}}, orders=orders)


def one_army(n):
    """A skirmish spawns them all for one player, of two types so that each is within its limit."""
    kinds = "".join(f"[units.{name}]\nhealth = 1\nradius = 0.4\nspeed = 1\n" for name in "uv")
    text = f"start.units = {{u = {n - 1}, v = 1}}\n{kinds}"
    field = File(moving_ai(540, 540), name="field.map")
    rules = File(text, name="a.toml")
    return ["run", "--bots", "1", "--ticks", "0", "--map", field, "--rules", rules]


def dots(n):
    return ("#" + "." * 256 + "\n") * (n // 256) + "#" + "." * (n % 256)


def layers(n):
    def layer(side):
        return f'<layer width="{side}" height="{side}"><data encoding="csv">1</data></layer>'

    return tmx(layer(4096) * (n >> 24) + layer(1) * (n % (1 << 24)))


def tilesets(n):
    sizes = {"a": n // 2, "b": n - n // 2}
    files = [File("<tileset/>".ljust(size), name=name) for name, size in sizes.items()]
    listed = '<tileset firstgid="1" source="a"/><tileset firstgid="2" source="b"/>'
    return tmx(listed + "<objectgroup><object/></objectgroup>", 8, *files)


def template_uses(n):
    template = File(f'<template a="{"a" * MIB}"><object/></template>', name="p")
    uses = '<object template="p"/>' * ((n - 1) // MIB)
    return tmx(f"<objectgroup>{uses}</objectgroup>", 8, template)


def with_types(types, one_object):
    project = File(json.dumps({"propertyTypes": types}), name="a.tiled-project")
    return tmx(f"<objectgroup>{one_object}</objectgroup>", 8, project)


def enum_values(n):
    chosen = '<properties><property name="a" type="int" propertytype="E" value="0"/></properties>'
    enum = {"name": "E", "type": "enum", "values": ["v"] * n}
    return with_types([enum], f"<object>{chosen}</object>")


def nested_classes(n):
    def holding(inner):
        return [{"name": "a", "type": "class", "propertyType": f"c{inner}"}] if inner <= n else []

    types = [{"name": f"c{i}", "type": "class", "members": holding(i + 1)} for i in range(n + 1)]
    return with_types(types, '<object class="c0"/>')


def object_bytes(n):
    """An object with one point takes 136 bytes and its name."""
    template = File(f'<template><object name="{"a" * (MIB - 136)}"/></template>', name="p")
    last = f'<object name="{"a" * (n - 63 * MIB - 136)}"/>'
    uses = '<object template="p"/>' * 63
    return tmx(f"<objectgroup>{uses}{last}</objectgroup>", 8, template)


def storeys(n):
    floors = "".join(f"v 0 {y} 0\nv 0 {y} 4\nv 4 {y} 0\nf -3 -2 -1\n" for y in range(0, 5 * n, 5))
    return map_info(floors)


def boxes(n):
    wide = "v 0 0 0\nv 0 0 1023\nv 1023 0 0\n"
    return map_info(wide + "f 1 2 3\n" * (n // MIB) + "f 1 1 1\n" * (n % MIB))


FILE_PROBES = [
    ("A map's side", WORKS, lambda n: map_info(moving_ai(n))),
    ("A map's side", WORKS, lambda n: tmx(width=n)),
    ("A map's side", WORKS, lambda n: map_info(png(n, 1))),
    ("A map's side", WORKS, lambda n: map_info(native(zstd(native_terrain(n, 1))))),
    ("A map's side", WORKS, lambda n: map_info(FLOOR + f"v {n} 0 0\nf 1 2 4")),
    ("A map's side", COSTLY, lambda n: scenario(map={"size": n})),
    ("Players", WORKS, lambda n: scenario(units=[{**UNIT, "player": n}])),
    ("Players", WORKS, lambda n: serve("--players", str(n))),
    ("Units", WORKS, lambda n: scenario(units=repeated(UNIT, n))),
    ("Units that one player may have", WORKS, one_army),
    ("Ticks", WORKS, lambda n: ["serve", "--check-config", "--scenario", scenario(ticks=n)[1]]),
    ("Unit types", WORKS,
     lambda n: scenario(unit_types={"a": {}, **{str(i): {} for i in range(n - 1)}})),
    ("Movement classes, with the built-in ones", WORKS,
     lambda n: scenario(movement_classes={str(i): {} for i in range(n - 4)})),
    ("Distinct pairs of class and radius", WORKS,
     lambda n: scenario(unit_types={"a" + "a" * i: {"radius": 0.2 + i / 100} for i in range(n)})),
    ("Cells, times those pairs, times the teams under fog", COSTLY, graphs),
    ("The name of a type, class or weapon", WORKS,
     lambda n: scenario(unit_types={"a": {}, "b" * n: {}})),
    ("Starts", WORKS, lambda n: tmx_objects("Starts", '<object x="2" y="2"/>', n)),
    ("Starts", WORKS, lambda n: map_info(
        native(zstd(native_terrain(1, 1) + struct.pack("<2i", 2, 8 * n) + bytes(8 * n))))),
    ("Resources", WORKS, lambda n: tmx_objects("Resources", '<object x="2" y="2"/>', n)),
    ("Links; a two-way one counts twice", WORKS,
     lambda n: tmx_objects("Links", '<object><polyline points="1,1 5,5"/></object>', n)),
    ("Links; a two-way one counts twice", WORKS,
     lambda n: scenario(links=[{"from": [1, 1], "to": [5, 5]}] * n)),
    ("Orders queued for a unit", WORKS, queued_orders),
    *(("Seconds of `give_up_time`, `min_gain` or `max_wait`", WORKS,
       lambda n, key=key: scenario(movement={key: n}))
      for key in ("give_up_time", "min_gain", "max_wait")),
    ("Seconds of `settle_time`", WORKS, lambda n: rules(f"movement.settle_time = {n}")),
    ("`bypass_cells`", WORKS, lambda n: scenario(movement={"bypass_cells": n})),
    ("`bypass_radii`", WORKS, lambda n: scenario(movement={"bypass_radii": n})),

    ("Matches at once", WORKS, lambda n: serve("--max-matches", str(n))),
    ("Maps in a rotation", WORKS, lambda n: [
        "serve", "--check-config", "--units", "1", "--players", "1",
        *["--map", File(moving_ai(32, 32))] * n]),
    ("Threads", PASSES, lambda n: [*scenario()[:2], "--threads", str(n)]),

    ("A scenario, a text map or a file of queries", PASSES, lambda n: ["run", File("{}", n)]),
    ("A scenario, a text map or a file of queries", COSTLY, lambda n: map_info("type", n)),
    ("A scenario, a text map or a file of queries", COSTLY,
     lambda n: ["path", "--map", File(moving_ai(1)), "--scen", File("version", n, "queries")]),
    ("A PNG file", WORKS, lambda n: map_info(png(1, 1), n)),
    ("A native map, packed or unpacked", PASSES, lambda n: map_info(native(b""), n)),
    ("A native map, packed or unpacked", PASSES, lambda n: map_info(native(zstd(zeros=n)))),
    ("A PNG's legend, or a config file", WORKS,
     lambda n: map_info(png(1, 1), beside=(File("\n" * n, name="input.legend"),))),
    ("A PNG's legend, or a config file", WORKS, lambda n: serve("--config", File("#" * n))),
    ("A rules file", WORKS, lambda n: rules("#" * (n - len(rules()[1].content)))),
    ("A ban file", WORKS, lambda n: serve("--ban-file", File("#" * n))),
    ("A file with a key, a password or a token", WORKS,
     lambda n: serve("--password-file", File("secret".ljust(n)))),
    ("A rendered map's side", WORKS, lambda n: [
        "map", "render", File(moving_ai(-(-n // 8))), "out.png", "--scale", "8"]),

    ("Nesting", PASSES, lambda n: ["run", File("[" * n + "]" * n)]),
    ("Nesting", PASSES, lambda n: rules("a = " + "[" * n + "]" * n)),
    ("Nesting", PASSES, lambda n: serve("--config", File("a = " + "[" * n + "]" * n))),
    ("JSON values", PASSES, lambda n: ["run", File(repeated(0, n - 1))]),
    ("A JSON text", PASSES, lambda n: ["run", File(json.dumps("a" * n))]),
    ("JSON in which no number or text begins, also Tiled's", PASSES,
     lambda n: ["run", File('{"a"' + "\n" * (n - 1) + "!")]),
    ("JSON in which no number or text begins, also Tiled's", PASSES,
     lambda n: map_info('{"a"' + "\n" * (n - 1) + "!")),
    ("Dots in a line of TOML", WORKS, lambda n: rules("#" + "." * n)),
    ("Dots in a TOML file", WORKS, lambda n: serve("--config", File(dots(n)))),
    ("Values of a config key", PASSES,
     lambda n: serve("--config", File("public_address = " + repeated("[::1]:1", n)))),
    ("Entries of a table or a list in the rules", WORKS,
     lambda n: rules("[custom]\n" + "".join(f"a{i} = 1\n" for i in range(n)))),
    ("Items of a list in `custom`", WORKS, lambda n: rules(f"custom.a = {repeated(1, n)}")),
    ("Kinds of resource, with gold", WORKS,
     lambda n: rules(f"resources = {[f'r{i}' for i in range(n - 1)]}")),
    ("Upgrades", WORKS, lambda n: rules("".join(f"upgrades.a{i} = {{}}\n" for i in range(n)))),
    ("Abilities", WORKS, lambda n: rules("".join(f"abilities.a{i} = {{}}\n" for i in range(n)))),
    ("Factions", WORKS, lambda n: rules("".join(f"factions.a{i} = {{}}\n" for i in range(n)))),
    ("Room for cargo", WORKS, lambda n: rules(f"[units.a]\nhealth = 1\nholds = {n}")),
    ("Tags of a type", WORKS, lambda n: rules(f"[units.a]\nhealth = 1\ntags = {repeated('t', n)}")),
    ("Starting units of a type", WORKS, lambda n: rules(f"start.units.u = {n}")),
    ("Starting buildings of a type", WORKS,
     lambda n: rules(f"start.units.b = {n}\n[buildings.b]\nhealth = 1\nsize = 1")),

    ("Nesting of elements", WORKS, lambda n: tmx("<group>" * n + "</group>" * n)),
    ("Nesting of elements", PASSES, lambda n: map_info('{"a":[' * n + "]}" * n)),
    ("Elements and attributes of a file", PASSES, lambda n: tmx("<a/>" * (n - 7))),
    ("Elements and attributes of a file", COSTLY,
     lambda n: map_info('{"a":' + repeated({"b": 0}, (n - 1) // 2) + "}")),
    ("Points of an object", WORKS,
     lambda n: tmx_objects("Walls", f'<object><polygon points="{"1,1 " * n}"/></object>', 1)),
    ("Cells that layers and shapes cover", PASSES, layers),
    ("Tilesets, templates and the project", WORKS, tilesets),
    ("The same, counted at each use", WORKS, template_uses),
    ("Values of an enum, or folders of a project", WORKS, enum_values),
    ("Nesting of classes and lists in a property", WORKS, nested_classes),
    ("Objects with their properties, also in a native map or a replay", WORKS, object_bytes),

    ("Vertices", COSTLY, lambda n: map_info("v 0 0 0\n" * n)),
    ("Triangles", COSTLY, lambda n: map_info(FLOOR + "f 1 2 3\n" * (n - 1))),
    ("Corners of a face", WORKS, lambda n: map_info(FLOOR + "f" + " 1" * n)),
    ("`max_step`", WORKS, lambda n: map_info(f"o max_step={n}\n" + FLOOR)),
    ("Objects and groups", WORKS, lambda n: map_info(FLOOR + "g\n" * n)),
    ("Lines in all links", WORKS, lambda n: map_info(FLOOR + "o link\n" + "l 1 1\n" * n)),
    ("A coordinate in the file", WORKS, lambda n: map_info(FLOOR + f"v {n} 0 0")),
    ("From the lowest vertex to the highest", WORKS,
     lambda n: map_info(FLOOR + f"v 0 {n} 0\nf 1 2 -1")),
    ("Cells in the boxes round all triangles", COSTLY, boxes),
    ("Floors above each other", WORKS, storeys),

    ("The first chunk, or the lasting part of a save, packed or unpacked", PASSES,
     lambda n: replay(replay_chunk(1, n, zstd(zeros=n)))),
    ("A snapshot", COSTLY, lambda n: replay(replay_chunk(4, n, zstd(zeros=n)), True)),
    ("Another chunk", PASSES, lambda n: replay(replay_chunk(2, n, zstd(zeros=n)), True)),
    ("Chunks", COSTLY, lambda n: replay(replay_chunk(99, 0) * n)),
]

# Lines for a client that has unit 0.
LINE_PROBES = [
    ("Units in an order", lambda n: json.dumps({"order": "stop", "units": [0] * n})),
    ("An order's data", lambda n: json.dumps({"order": "cancel", "units": [0], "data": [0] * n})),
    ("A line of chat", lambda n: json.dumps({"request": "chat", "text": "a" * n})),
    ("A line on the stdin of `client`", lambda n: "x".ljust(n)),
]
