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
  - beautifulsoup4>=4.13
  - charset-normalizer>=3.4
  - cycler>=0.12
  - ipykernel>=7.3
  - ipython>=8.20
  - ipywidgets>=8.1
  - jupyter_client>=8.10
  - jupyter_server>=2.20
  - jupyterlab>=4.2
  - matplotlib-base>=3.10
  - mistune>=3.1
  - nbclient>=0.10
  - nbformat>=5.10.4
  - numpy>=2.3.2
  - pandas>=3.0
  - pillow>=10.4
  - psutil>=7.1
  - python-docx>=1.2
  - scipy>=1.15.3
  - tornado>=6.4
  - traitlets>=5.14
  - pip
  - pip:
      - python-calamine>=0.12
      - pyreadstat>=1.3.4  # some conda mirrors have only an older one
      - anywidget>=0.11
      - resvg-py>=0.5
      - voila>=0.5.13  # some conda mirrors have only an older one
      - --editable .
