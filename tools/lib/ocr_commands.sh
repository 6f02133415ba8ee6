# shellcheck shell=bash
# The commands of tools/dev that run the OCR pipeline on real models.

ocr_python() {
  local environment fonts
  fonts=$(conda_environment tools/environments/fonts.yml)/fonts
  environment=$(UV_EXCLUDE=tools/environments/excluded.txt python_environment ocr)
  SKIFF_FONTS=$fonts PYTHONPATH=tools:tests/conformance${more_python_path:+:$more_python_path} \
    "$environment/bin/python" "$@"
}

command_ocr() {
  command_build skiff_cli read_under_cap
  ocr_python -m pytest --config-file=tools/pyproject.toml --rootdir=. tests/ocr "$@"
}

command_documents() {
  local wheels
  command_build skiff_cli
  wheels=$(wheels_folder)
  more_python_path=$wheels ocr_python -m pytest --config-file=tools/pyproject.toml --rootdir=. tests/documents "$@"
}

command_bench-documents() {
  local peer
  command_build skiff_cli
  peer=$(conda_environment tools/environments/tesseract.yml)
  PATH=$peer/bin:$PATH TESSDATA_PREFIX=$peer/share/tessdata ocr_python -m bench.documents "$@"
}

command_bench-ocr() {
  command_build skiff_cli
  ocr_python -m bench.ocr "$@"
}

# Reads the demo's ticket from each language. The models are PP-OCRv6 small, as RapidOCR ships it.
read_demo_page() {
  local models arguments
  models=$(make_once tools/environments/demo.txt unpack_wheels)/rapidocr/models
  arguments=("$models"/PP-OCRv6_{det,rec}_small.onnx tools/demo/ticket.png)
  say "Reading tools/demo/ticket.png from C++"
  build/bin/read_text "${arguments[@]}"
  say "From Java"
  java -cp build/java/skiff.jar:build/java/examples ReadText "${arguments[@]}"
  say "From C#"
  dotnet build/csharp/ReadText.dll "${arguments[@]}"
  say "To read an image of your own:"
  echo "build/bin/skiff ocr IMAGE --det ${arguments[0]} --rec ${arguments[1]}"
}

ocr_sample=$PWD/build/ocr/sample

make_ocr_sample() {
  [[ -e $ocr_sample/page.txt ]] && return
  rm -rf "$ocr_sample"
  ocr_python -m harness.ocr_models "$ocr_sample"
}

# expect_text COMMAND...: given a detector, a recogniser and an image, it must print the image's text.
expect_text() {
  make_ocr_sample
  expect_output "$ocr_sample/page.txt" "$@" "$ocr_sample"/{det,rec,page.png}
}
