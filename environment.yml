name: hunch
channels:
  - conda-forge
  - nodefaults
dependencies:
  - libtorch 2.14.* cpu*
  - swi-prolog 9.2.9
  - libboost-devel 1.91.*
  - fmt 12.*
  - doctest 2.5.*
  - nlohmann_json
  - cli11
  - zlib
  - libpng
  - libjpeg-turbo
  - openmpi 4.1.*
  - cxx-compiler
  - cmake >=3.26
  - ninja
  - ccache
  - pkg-config
