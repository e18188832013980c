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
      - rapidfuzz==4.0.1
      - symspellpy==6.10.1
      - editdistpy==0.5.0
      - opt_einsum==3.4.0 # lets torch.einsum choose the order of contraction
      # pracmln needs these. Its own setup.py does not run here, so markov.py installs it.
      - appdirs
      - dnutils
      - mpmath
      - psutil
      - scipy
      - tabulate
