# Publishes the site. In the repository's settings, set Pages → Source to "GitHub Actions".
name: Pages

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages
  cancel-in-progress: false

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 26
      - run: rustup toolchain install 1.100 && rustup default 1.100
      # The tools, the pretrained models and the compiled dependencies.
      - uses: actions/cache@v4
        with:
          path: ~/.cache/vlhtrack
          key: vlhtrack-${{ runner.os }}-${{ hashFiles('Cargo.lock', 'scripts/tools.sh') }}
          restore-keys: vlhtrack-${{ runner.os }}-
      - run: ./run build
      - run: node --test tests/browser/dist.test.js
      - uses: actions/upload-pages-artifact@v4
        with:
          path: dist

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v4
