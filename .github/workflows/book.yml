name: Test and publish the book

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04  # by name, since the tests use the browsers that this image brings
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version-file: .python-version
          cache: pip
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      - run: bash .ci/run
      - uses: actions/upload-pages-artifact@v5
        with:
          path: _build/html
      - uses: actions/upload-artifact@v7
        with:
          name: learner-notebooks
          path: _build/html/_sources/**/*.ipynb
          if-no-files-found: error

  # Nothing waits for these.
  other-systems:
    strategy:
      fail-fast: false
      matrix:
        system: [windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version-file: .python-version
          cache: pip
      - run: python -m tools.platforms
      - run: python -m pip install -r requirements.txt -e .
      - run: python -m tools.lab --copy-only
      - run: python -m pytest -n auto --maxprocesses 4

  # Colab opens a notebook as it is on GitHub, so the learners' copies get a branch of their own.
  colab:
    if: github.event_name == 'push'
    needs: test
    runs-on: ubuntu-latest
    concurrency: learner-notebooks
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v6
      - run: git switch --orphan learner-notebooks
      - uses: actions/download-artifact@v7
        with:
          name: learner-notebooks
      - run: |
          git add chapters
          git -c user.name="$GITHUB_ACTOR" -c user.email="$GITHUB_ACTOR@users.noreply.github.com" \
            commit --message "The learners' notebooks, made from $GITHUB_SHA"
          git push --force origin learner-notebooks

  publish:
    if: github.event_name == 'push'
    needs: test
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
