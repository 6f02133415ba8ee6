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

onnx_pytest() {
  local environment wheels
  environment=$(python_environment onnx)
  wheels=$(wheels_folder)
  PYTHONPATH=tests/conformance:$wheels "$environment/bin/python" -m pytest \
    --config-file=tools/pyproject.toml --rootdir=. "$@"
}

command_onnx() {
  [[ -n ${SKIFF_BINARY:-} ]] || command_build skiff_cli
  (($#)) || set -- --numprocesses=auto --maxprocesses=8 --dist=worksteal
  onnx_pytest tests/onnx "$@"
}

command_tasks() {
  local environment wheels
  command_build skiff_cli skiff_examples apply_transform
  environment=$(python_environment tasks)
  wheels=$(wheels_folder)
  PYTHONPATH=tests/conformance:$wheels "$environment/bin/python" -m pytest \
    --config-file=tools/pyproject.toml --rootdir=. tests/tasks "$@"
}

command_exports() {
  prepare_oracles skiff_cli
  SKIFF_PADDLEX=$(python_environment paddlex)
  SKIFF_PYTORCH=$(conda_environment tools/environments/pytorch.yml)
  export SKIFF_PADDLEX SKIFF_PYTORCH
  onnx_pytest tests/exports "$@"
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
