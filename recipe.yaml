# The conda package: rattler-build build --recipe recipe.yaml --channel conda-forge
package:
  name: hunch
  version: 0.1.0

source:
  path: .

build:
  number: 0
  script:
    - >-
      cmake -S . -B build -G Ninja -DHUNCH_TESTS=OFF -DHUNCH_MPI=OFF -DCMAKE_C_COMPILER=cc
      -DCMAKE_CXX_COMPILER=c++ -DCMAKE_PREFIX_PATH="$PREFIX" -DCMAKE_INSTALL_PREFIX="$PREFIX"
    - cmake --build build --parallel "$CPU_COUNT"
    - cmake --install build
  prefix_detection:
    ignore:
      - "**/*.qlf" # their texts carry a length, and can't be patched

requirements:
  build:
    - cxx-compiler
    - cmake >=3.26
    - ninja
    - pkg-config
  host:
    - libtorch 2.14.* cpu*
    - swi-prolog ==9.2.9
    - libboost-devel 1.91.*
    - fmt 12.*
    - nlohmann_json
    - cli11
    - zlib
    - libpng
    - libjpeg-turbo
  run:
    - libtorch 2.14.* cpu*
    - swi-prolog ==9.2.9
    - libgcc >=15
    - libstdcxx >=15
    - llvm-openmp
  ignore_run_exports:
    from_package:
      - libboost-devel # only its headers are used

tests:
  - script:
      - printf '0.25::rain.\nquery(rain).\n' > rain.pl
      - "hunch run rain.pl | grep 'rain: 0.25'"

about:
  summary: Logic programming with neural predicates
  license: MIT
  license_file: LICENSE
