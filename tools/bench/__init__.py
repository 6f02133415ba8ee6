"""Times Skiff against other engines. Models and checks come from the conformance harness."""
