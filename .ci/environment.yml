name: hunch-lint
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang 21.* # for the headers that clang-tidy needs
  - clang-tools 21.*
  - shellcheck
  - ruff
  - mypy
  - python >=3.12
