#include <gmock/gmock.h>
#include <png.h>

#include "tickmarch/maps/formats/text.h"
#include "tickmarch/maps/generate/generate.h"
#include "tickmarch/maps/import/native.h"
#include "tickmarch/maps/import/png.h"
#include "tickmarch/maps/import/tiled.h"
#include "tickmarch/maps/import/tiled_tilesets.h"
#include "tickmarch/maps/load/load_map.h"
#include "tickmarch/maps/navmesh/bake.h"
#include "tickmarch/maps/navmesh/baked.h"
#include "tickmarch/maps/random.h"
#include "tickmarch/tests/support/files.h"

namespace tickmarch::maps {
namespace {

using ::testing::HasSubstr;

// The rows with '/' between them, or the error.
std::string rows_of(const Result<Map>& map) {
  if (!map) return map.error();
  std::string rows;
  for (const Ground ground : map->terrain.cells()) {
    if (static_cast<int>(rows.size()) % (map->terrain.width() + 1) == map->terrain.width())
      rows += '/';
    rows += static_cast<char>(ground);
  }
  return rows;
}

std::string tmx(const std::string& body, const std::string& orientation = "orthogonal") {
  return "<?xml version='1.0'?>\n<map orientation='" + orientation +
         "' width='4' height='3' tilewidth='20' tileheight='10'>\n" + body + "</map>";
}

constexpr std::string_view kTileset = R"(<tileset name="t">
  <tile id="0" class="Water"/>
  <tile id="1"><properties><property name="Cost" type="int" value="3"/></properties></tile>
  <tile id="2"><properties><property name="walkable" type="bool" value="false"/></properties></tile>
</tileset>)";

const std::string kXmlMap = tmx(R"(<tileset firstgid="5" source="t.tsx"/>
  <layer name="Ground" width="4" height="3"><data encoding="csv">
    5,6,7,8,
    2147483653,0,0,0,
    5,5,0,0</data></layer>
  <group name="Hills"><layer name="a" width="4" height="3" offsetx="20"><data encoding="base64">
    AAAAAAAAAAAAAAAAAAAAAAAAAAAIAAAAAAAAAAAAAAAIAAAAAAAAAAAAAAAAAAAA</data></layer></group>
  <objectgroup>
    <object type="start" x="70" y="25"><point/></object>
    <object name="Start" x="0" y="0" width="40" height="10">
      <properties><property name="player" value="1"/></properties></object>
    <object template="link.tx" x="10" y="5"/>
    <object name="decoration" x="0" y="0" width="80" height="30"/>
  </objectgroup>)");

const std::string kJsonMap = R"({"layers": [
  {"data": [5,6,7,8, 2147483653,0,0,0, 5,5,0,0], "name": "Ground", "type": "tilelayer", "width": 4, "height": 3},
  {"name": "Hills", "type": "group", "layers": [{"type": "tilelayer", "width": 4, "height": 3, "offsetx": 20,
    "encoding": "base64", "compression": "",
    "data": "AAAAAAAAAAAAAAAAAAAAAAAAAAAIAAAAAAAAAAAAAAAIAAAAAAAAAAAAAAAAAAAA"}]},
  {"type": "objectgroup", "objects": [
    {"type": "start", "x": 70, "y": 25, "point": true},
    {"name": "Start", "x": 0, "y": 0, "width": 40, "height": 10, "properties": [{"name": "player", "value": 1}]},
    {"template": "link.tj", "x": 10.0, "y": 5}]}],
  "tilesets": [{"firstgid": 5, "source": "t.tsx"}],
  "type": "map", "orientation": "orthogonal", "width": 4, "height": 3, "tilewidth": 20, "tileheight": 10})";

class Import : public ::testing::Test {
 protected:
  Import() {
    folder.write("t.tsx", kTileset);
    folder.write("link.tx", R"(<template><object type="link"><polyline points="0,0 5,5 60,20"/>
        <properties><property name="two_way" value="true"/></properties></object></template>)");
    folder.write("link.tj", R"({"type": "template", "object": {"type": "link",
        "polyline": [{"x": 0, "y": 0}, {"x": 60, "y": 20}], "properties": [{"name": "two_way", "value": true}]}})");
  }
  Result<Map> load(const std::string& bytes) { return load_map(folder.write("m.any", bytes)); }
  std::string walls(const std::string& objects, const std::string& orientation = "orthogonal") {
    return rows_of(load(tmx("<tileset firstgid='1' source='t.tsx'/><objectgroup name='collision'>" +
                                objects + "</objectgroup>",
                            orientation)));
  }

  testing::ScratchFolder folder;
};

TEST_F(Import, TiledXmlAndJsonGiveTheSameMap) {
  const Result<Map> map = load(kXmlMap);
  ASSERT_EQ(rows_of(map), "W3@./W.H./WH..");
  EXPECT_EQ(map->starts, (std::vector<Cell>{{1, 0}, {3, 2}}));
  const Place first{centre_of({0, 0})}, last{centre_of({3, 2})};
  EXPECT_EQ(map->links, (std::vector<Link>{{first, last}, {last, first}}));
  EXPECT_EQ(load(kJsonMap).value(), *map);
  EXPECT_EQ(load("\xEF\xBB\xBF\r\n" + kJsonMap).value(), *map);
}

TEST_F(Import, TiledShapesPaintCells) {
  EXPECT_EQ(walls("<object x='20' y='0' width='40' height='20'/>"), ".@@./.@@./....");
  EXPECT_EQ(walls("<object x='40' y='0' width='30' height='20' rotation='90'/>"), ".@../.@../.@..");
  EXPECT_EQ(walls("<object width='80' height='30'><ellipse/></object>"), ".@@./@@@@/.@@.");
  EXPECT_EQ(walls("<object x='-20'><polygon points='0,0 90,0 0,45'/></object>"), "@@@./@@../@...");
  EXPECT_EQ(walls("<object x='10' y='2'><polyline points='0,0 40,20'/></object>"),
            "@@../.@@./..@.");
  EXPECT_EQ(walls("<object x='70' y='5'><point/></object>"), "...@/..../....");
  EXPECT_EQ(walls("<object gid='1' x='20' y='30' width='20' height='20'/>"), "..../.W../.W..");
  EXPECT_EQ(walls("<object width='80' height='30'><text>note</text></object>"), "..../..../....");
  EXPECT_EQ(walls("<object x='10' y='0' width='20' height='10'/><object gid='1' x='40' y='30'/>",
                  "isometric"),
            ".@@./..../...W");
}

TEST_F(Import, TiledNamesOfObjectsAndOfLayersGiveStartsAndResources) {
  const Result<Map> map = load(tmx(R"(<objectgroup>
      <object name="Start 2" x="10" y="5"/><object name="start_1" class="start" x="70" y="25"/>
      <object class="Mine" x="20" y="10" width="40" height="20"/><object name="restart" x="1" y="1"/></objectgroup>
    <objectgroup name="Resources"><object x="59" y="11"/><object class="forest" x="1" y="25"/>
      <object x="30" y="1"><properties><property name="terrain" value="G"/></properties></object>
      <object><text>a note</text></object></objectgroup>)"));
  ASSERT_EQ(rows_of(map), ".G../..../T...");
  EXPECT_EQ(map->starts, (std::vector<Cell>{{3, 2}, {0, 0}}));
  EXPECT_EQ(map->resources, (std::vector<Cell>{{1, 1}, {2, 0}}));
  EXPECT_THAT(walls("<object id='4' class='resource' x='79' y='10'/>"),
              HasSubstr("object '4': its 2x2 cells reach past"));
}

TEST_F(Import, ATiledFlagMayBeTypedAsText) {
  const auto with = [&](const std::string& name, const std::string& value) {
    return rows_of(load(tmx("<objectgroup><object x='1' y='1'><properties><property name='" + name +
                            "' value='" + value + "'/></properties></object></objectgroup>")));
  };
  EXPECT_EQ(with("collides", " True"), "@.../..../....");
  EXPECT_EQ(with("walkable", "0"), "@.../..../....");
  EXPECT_EQ(with("collides", "No"), "..../..../....");
  EXPECT_THAT(with("walkable", "flase"), HasSubstr("it must be true or false, not 'flase'"));
}

TEST_F(Import, AnInfiniteTiledMapBeginsAtItsFirstChunk) {
  const Result<Map> map = load(tmx(R"(
      <properties><property name="terrain" value="water"/></properties>
      <layer name="plain" width="9" height="9"><data encoding="csv">
        <chunk x="-2" y="-1" width="2" height="1">1,0</chunk><chunk x="0" y="0" width="1" height="1">1</chunk>
      </data></layer><objectgroup><object class="start" x="5" y="5"/></objectgroup>)"));
  ASSERT_EQ(rows_of(map), ".WW/WW.");
  EXPECT_EQ(map->starts, (std::vector<Cell>{{2, 1}}));
}

TEST_F(Import, TiledErrorsNameTheFileTheLineAndTheElement) {
  const auto layer = [](const std::string& data) {
    return tmx("<layer name='a' width='4' height='3'><data " + data + "</data></layer>");
  };
  std::string nested, flood;
  for (int i = 0; i < 100; ++i) nested = "<group>" + std::move(nested) + "</group>";
  for (int i = 0; i < 200; ++i) flood += "<object class='wall' width='4096' height='4096'/>";
  for (const auto& [text, error] : std::vector<std::pair<std::string, std::string>>{
           {tmx("", "hexagonal"), "m.any:2: map: 'hexagonal' maps are not supported"},
           {tmx("\n<layer>"), "m.any:4: not valid XML"},
           {"{\n\"a\": ", "m.any:2: not valid JSON: unexpected end of input"},
           {" \r\n", "m.any: the file is empty"},
           {"GIF89a", "not a Tiled, PNG, Moving AI, OBJ or native map; it begins 'GIF89a'"},
           {R"({"layers": [{"type": "Group"}]})", "unknown type 'Group'; did you mean 'group'?"},
           {std::string(kTileset), "not a map of the Tiled editor"},
           {layer("encoding='csv'>1,2"), "m.any:3: layer 'a': it has 2 tiles, not 12"},
           {layer("encoding='csv'>1,x"), "expected a tile's id at 'x'"},
           {layer("encoding='base64' compression='zlib'>AAAA"), "does not unpack to 12 tiles"},
           {layer("encoding='base64' compression='lz4'>AAAA"), "unknown compression 'lz4'"},
           {tmx("<objectgroup><object id='7' template='no.tx'/></objectgroup>"),
            "no.tx: cannot open"},
           {tmx("<objectgroup><object id='7' class='start' x='80'/></objectgroup>"),
            "object '7': it is outside the map"},
           {tmx("<group><properties><property name='terrain' value='watr'/></properties></group>"),
            "unknown terrain 'watr'; did you mean 'water'?"},
           {tmx("<layer><chunk width='1' height='1'/><chunk x='4096' width='1' "
                "height='1'/></layer>"),
            "span more than 4096 cells"},
           {tmx(nested), "nested more than 64 deep"},
           {"{\"a\": " + std::string(100'000, '['), "nested more than 64 deep"},
           {"<map orientation='orthogonal' width='4096' height='4096' tilewidth='1' "
            "tileheight='1'><objectgroup>" +
                flood + "</objectgroup></map>",
            "cover too many cells"}}) {
    EXPECT_THAT(rows_of(load(text)).substr(0, 300), HasSubstr(error));
  }
}

TEST_F(Import, MangledTiledMapsAreReadOrRefusedByName) {
  Random random(1);
  int refused = 0;
  for (int round = 0; round < 2000; ++round) {
    std::string text = round % 2 == 0 ? kXmlMap : kJsonMap;
    const auto anywhere = [&] { return random.below(static_cast<int>(text.size())); };
    const std::string piece = text.substr(anywhere(), random.below(6));
    text.replace(anywhere(), random.below(6), piece);
    const Result<Map> map = parse_tiled(text, folder.path() / "m");
    if (map) continue;
    ++refused;
    ASSERT_THAT(map.error(), ::testing::StartsWith(folder.path()));
  }
  EXPECT_GT(refused, 500);
}

TEST(TiledSamples, AllLoadAndEveryEncodingGivesTheSameTiles) {
  SKIP_WITHOUT_PUBLIC_DATA();
  std::map<std::string, std::uint32_t> sums;  // of the ids in the first layer
  int loaded = 0;
  for (const auto& entry :
       std::filesystem::recursive_directory_iterator(testing::public_data() / "tiled")) {
    const std::filesystem::path& file = entry.path();
    if (file.extension() != ".tmx" && file.filename() != "map.json") continue;
    const Result<Map> map = load_map(file);
    ASSERT_TRUE(map) << map.error();
    ++loaded;
    const tiled::Element root = tiled::parse_document(read_text_file(file).value(), file);
    const tiled::Element* layer = root.child("layer");
    if (layer == nullptr || layer->child("chunk") != nullptr) continue;
    const std::string name =
        file.extension() == ".tmx" ? file.stem() : file.parent_path().filename();
    for (const std::uint32_t id : tiled::tiles_of(*layer, *layer, map->terrain.cells().size()))
      sums[name] += id;
  }
  EXPECT_GE(loaded, 17);
  for (const char* encoding : {"csv", "base64", "base64_gzip", "base64_zlib", "base64_zstandard"}) {
    EXPECT_EQ(sums[std::string("tiled_") + encoding], 5963) << encoding;
  }
  EXPECT_EQ(sums["tiled_xml"], 3188);
  for (const char* name : {"all_layer_types", "b64_zlib", "b64_zstd"})
    EXPECT_EQ(sums[name], 1176) << name;
}

// Two equal rows. With a palette, it is white and then black.
std::string png_of(int width, int type, int depth, std::vector<png_byte> row,
                   int interlace = PNG_INTERLACE_NONE) {
  std::string bytes;
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  png_infop info = png_create_info_struct(png);
  const auto append = [](png_structp to, png_bytep data, std::size_t size) {
    static_cast<std::string*>(png_get_io_ptr(to))->append(data, data + size);
  };
  png_set_write_fn(png, &bytes, append, [](png_structp) {});
  png_set_IHDR(png, info, width, 2, depth, type, interlace, 0, 0);
  std::array<png_color, 2> palette = {{{255, 255, 255}, {0, 0, 0}}};
  if (type == PNG_COLOR_TYPE_PALETTE) png_set_PLTE(png, info, palette.data(), palette.size());
  png_set_gAMA(png, info, 1.0);
  std::array rows = {row.data(), row.data()};
  png_set_rows(png, info, rows.data());
  png_write_png(png, info, PNG_TRANSFORM_IDENTITY, nullptr);
  png_destroy_write_struct(&png, &info);
  return bytes;
}

TEST_F(Import, EveryKindOfPngReadsByItsColours) {
  EXPECT_EQ(rows_of(load(png_of(3, PNG_COLOR_TYPE_PALETTE, 1, {0b010'00000}))), ".@./.@.");
  EXPECT_EQ(rows_of(load(png_of(3, PNG_COLOR_TYPE_GRAY, 1, {0b010'00000}))), "@.@/@.@");
  EXPECT_EQ(rows_of(load(png_of(3, PNG_COLOR_TYPE_GRAY, 8, {0, 128, 255}, PNG_INTERLACE_ADAM7))),
            "@H./@H.");
  EXPECT_EQ(rows_of(load(png_of(2, PNG_COLOR_TYPE_GRAY, 16, {128, 0, 255, 255}))), "H./H.");
  EXPECT_EQ(rows_of(load(png_of(2, PNG_COLOR_TYPE_GRAY_ALPHA, 8, {0, 0, 0, 255}))), ".@/.@");
  EXPECT_EQ(rows_of(load(png_of(1, PNG_COLOR_TYPE_RGB, 16, {0, 0, 0, 0, 255, 255}))), "W/W");
  const Result<Map> started =
      load(png_of(2, PNG_COLOR_TYPE_RGBA, 8, {0, 255, 0, 255, 255, 0, 0, 255}));
  ASSERT_EQ(rows_of(started), "T./T.");
  EXPECT_EQ(started->starts, (std::vector<Cell>{{1, 0}}));
}

TEST_F(Import, AnUnknownColourNamesItsPixelUntilALegendHasIt) {
  const std::string png = png_of(2, PNG_COLOR_TYPE_GRAY, 8, {0, 0x1A});
  EXPECT_THAT(rows_of(load(png)), HasSubstr("m.any: pixel (1, 0) is #1a1a1a"));
  folder.write("m.legend", "#1A1A1A 5\r\n\r\n000000  Water ");
  EXPECT_EQ(rows_of(load(png)), "W5/W5");
  EXPECT_THAT(rows_of(load(png.substr(0, png.size() - 20))), HasSubstr("cannot read the PNG"));
  EXPECT_THAT(rows_of(load(png_of(4097, PNG_COLOR_TYPE_GRAY, 1, std::vector<png_byte>(513)))),
              HasSubstr("more than 4096 pixels"));
  folder.write("m.legend", "\n#1a1a water");
  EXPECT_THAT(rows_of(load(png)), HasSubstr("m.legend:2: expected a colour"));
}

TEST_F(Import, ARenderedMapLoadsAsItself) {
  const Map map = generate_map({.size = 128}).value();
  const std::vector<std::uint8_t> png = render_png(map, 1).value();
  const Map again = load({png.begin(), png.end()}).value();
  Terrain levelled = map.terrain;
  for (const Cell site : map.resources) levelled.fill({site, {site.x + 1, site.y + 1}}, kPlain);
  EXPECT_EQ(again.terrain, levelled);
  EXPECT_EQ(again.starts, map.starts);
  EXPECT_THAT(again.resources, ::testing::UnorderedElementsAreArray(map.resources));
}

TEST_F(Import, ANativeMapKeepsEverythingAndNoticesAnyDamage) {
  Map map = generate_map({.size = 48}).value();
  map.links = {{{centre_of({1, 2}), -3}, {centre_of({4, 5}), 6}, 7}};
  ASSERT_TRUE(bake(map, std::array{Profile{land_costs(), kCell / 2}}));
  const auto file_of = [](const Map& source) {
    const std::vector<std::uint8_t> bytes = to_native_map(source).value();
    return std::string(bytes.begin(), bytes.end());
  };
  const std::string bytes = file_of(map);
  EXPECT_EQ(load(bytes).value(), map);
  for (std::size_t at = 0; at < bytes.size(); at += 1 + at / 40) {
    ASSERT_FALSE(load(bytes.substr(0, at))) << at;
    std::string flipped = bytes;
    flipped[at] = static_cast<char>(flipped[at] ^ 1);
    ASSERT_EQ(load(flipped).value_or(map), map) << at;  // a few bits of a frame mean nothing
  }
  EXPECT_THAT(rows_of(load(std::string(bytes).replace(8, 1, "\2"))), HasSubstr("format version 2"));
  map.resources.push_back({47, 0});
  EXPECT_THAT(rows_of(load(file_of(map))), HasSubstr("section 3 is malformed"));
}

TEST(NativeMap, OneOfTheFirstVersionStillLoads) {
  Map map = load_map(testing::fixture("maps/import/ford-1.tmap")).value();
  EXPECT_EQ(map.terrain.at({15, 1}), kWater);
  EXPECT_EQ(map.starts, (std::vector<Cell>{{4, 8}, {27, 8}}));
  EXPECT_EQ(map.resources, (std::vector<Cell>{{2, 2}, {28, 12}}));
  EXPECT_EQ(map.links.size(), 1);
  EXPECT_FALSE(is_level(map));
  // Baking again takes the meshes from the file.
  const std::vector<std::uint8_t> stored = map.navmesh;
  const BakedNavmesh baked = read_baked(stored, map.terrain).value();
  std::vector<Profile> profiles(baked.meshes.size());
  std::ranges::transform(baked.meshes, profiles.begin(), &BakedMesh::profile);
  ASSERT_TRUE(bake(map, profiles));
  EXPECT_EQ(map.navmesh, stored);
}

}  // namespace
}  // namespace tickmarch::maps
