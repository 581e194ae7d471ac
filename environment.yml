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
  - ipykernel>=6.29
  - ipywidgets>=8.1
  - jupyterlab>=4.2
  - matplotlib-base>=3.9
  - nbclient>=0.10
  - nbformat>=5.10
  - numpy>=2.0
  - pandas>=2.2
  - pillow>=10.4
  - scipy>=1.13
  - pip
  - pip:
      - --editable .
