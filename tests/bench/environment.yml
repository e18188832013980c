name: hunch-peers
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python 3.12.*
  # The newest release with a torchvision build, which DeepProbLog and ABLkit require.
  - pytorch-cpu 2.13.*
  - torchvision 0.28.* cpu*
  - numpy
  - pip
  - pip:
      - deepproblog==2.0.6 # 2.1.0 trains at half the speed
      - problog==2.3.0
      - pysdd==1.0.6
      - ablkit==1.0.0
      - klaycircuits==0.1.2
