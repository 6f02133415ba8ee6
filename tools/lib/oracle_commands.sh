# shellcheck shell=bash
# The commands of tools/dev that hold Skiff against other engines.

# prepare_oracles TARGET...: builds those, unless SKIFF_BINARY is set, and installs both Paddles.
prepare_oracles() {
  [[ -n ${SKIFF_BINARY:-} ]] || command_build "$@"
  SKIFF_PADDLE2=$(python_environment paddle2)
  SKIFF_PADDLE3=$(python_environment paddle3)
  export SKIFF_PADDLE2 SKIFF_PADDLE3
}

command_conformance() {
  local environment
  prepare_oracles skiff_cli skiff_examples skiff_gradients
  environment=$(python_environment conformance)
  # Each process starts both Paddles, which pays only on a long run.
  (($#)) || set -- --numprocesses=auto --maxprocesses=8 --dist=worksteal
  "$environment/bin/python" -m pytest --config-file=tools/pyproject.toml --rootdir=. "$@"
}

# pytest_with_wheels ENVIRONMENT ARGUMENT...
pytest_with_wheels() {
  local environment wheels
  environment=$(python_environment "$1")
  wheels=$(wheels_folder)
  PYTHONPATH=tests/conformance:$wheels "$environment/bin/python" -m pytest \
    --config-file=tools/pyproject.toml --rootdir=. "${@:2}"
}

command_onnx() {
  [[ -n ${SKIFF_BINARY:-} ]] || command_build skiff_cli
  (($#)) || set -- --numprocesses=auto --maxprocesses=8 --dist=worksteal
  pytest_with_wheels onnx tests/onnx "$@"
}

command_tasks() {
  command_build skiff_cli skiff_examples apply_transform
  pytest_with_wheels tasks tests/tasks "$@"
}

command_exports() {
  prepare_oracles skiff_cli
  SKIFF_PADDLEX=$(python_environment paddlex)
  SKIFF_PYTORCH=$(conda_environment tools/environments/pytorch.yml)
  export SKIFF_PADDLEX SKIFF_PYTORCH
  pytest_with_wheels onnx tests/exports "$@"
}

command_bench() {
  local environment wheels
  prepare_oracles skiff_cli bench_runner bench_fma_peak
  wheels=$(wheels_folder)
  SKIFF_ONNX=$(python_environment paddle2onnx)
  export SKIFF_ONNX
  environment=$(UV_EXCLUDE=tools/environments/excluded.txt python_environment bench)
  PYTHONPATH=tools:tests/conformance:$wheels "$environment/bin/python" -m bench "$@"
}
