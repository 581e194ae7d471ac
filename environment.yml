# The course's set-up for conda. In this folder:
#   conda env create --file environment.yml
#   conda activate labkit
#   labkit start
name: labkit
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - charset-normalizer>=3.4
  - ipykernel>=6.29
  - ipython>=8.20
  - ipywidgets>=8.1
  - jupyterlab>=4.2
  - matplotlib-base>=3.9
  - nbclient>=0.10
  - nbformat>=5.10
  - numpy>=2.0
  - pandas>=2.2
  - pillow>=10.4
  - pyreadstat>=1.3
  - scipy>=1.13
  - pip
  - pip:
      - python-calamine>=0.12
      - voila>=0.5.13  # some conda mirrors have only an older one
      - --editable .
