# For device(cuda): HUNCH_CUDA=1 ./run build. The channel has CUDA builds of only some LibTorch releases.
name: hunch-cuda
channels:
  - conda-forge
  - nodefaults
dependencies:
  - libtorch >=2.10 cuda*
  - cuda-nvcc
  - cuda-libraries-dev
  - cuda-nvtx-dev
  - swi-prolog 9.2.9
  - libboost-devel 1.91.*
  - fmt 12.*
  - doctest 2.5.*
  - nlohmann_json
  - cli11
  - zlib
  - libpng
  - libjpeg-turbo
  - openmpi
  - cxx-compiler
  - cmake >=3.26
  - ninja
  - ccache
  - pkg-config
