# cmake -Dfolder=DIR -P embed.cmake writes DIR/assets.cpp from the bundled page in DIR.
set(paths / /main.js /style.css /icon.svg)
set(files index.html main.js style.css icon.svg)
set(types text/html text/javascript text/css image/svg+xml)
foreach(path file type IN ZIP_LISTS paths files types)
  file(READ ${folder}/${file} hex HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
  string(APPEND assets "    {\"${path}\", \"${type}; charset=utf-8\", \"${escaped}\"sv},\n")
endforeach()
file(WRITE ${folder}/assets.cpp "#include \"tickmarch/tools/bridge/assets.h\"

std::span<const tickmarch::tools::Asset> tickmarch::tools::page_assets() {
  using namespace std::string_view_literals;
  static constexpr Asset kAssets[] = {
${assets}  };
  return kAssets;
}
")
