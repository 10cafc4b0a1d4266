# Tests the agents' harness. From `lorimer eval workflow`.
#
# Set the variable LORIMER_SOURCE to what pipx should install, such as git+URL@TAG, and the secret ANTHROPIC_API_KEY to
# a key with a spending limit. Without the key, as in a pull request from a fork, only tier 1 runs.
name: Harness

on:
  pull_request:
    paths:
      - ".lorimer/**"
      - ".claude/**"
      - ".agents/**"
      - "**/AGENTS.md"
      - "**/CLAUDE.md"
      - ".github/workflows/harness.yml"
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: harness-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

env:
  LORIMER_SOURCE: ${{ vars.LORIMER_SOURCE }}

jobs:
  trials:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2]
    env:
      HAS_KEY: ${{ secrets.ANTHROPIC_API_KEY != '' }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: pipx install "${LORIMER_SOURCE:?Set the variable LORIMER_SOURCE}"
      - if: env.HAS_KEY == 'true'
        run: npm install --global @anthropic-ai/claude-code
      - name: Run this shard
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          # The nightly run includes tier 2, so that pull requests have a history to be compared with.
          TIERS: ${{ github.event_name == 'pull_request' && '1,2' || '1,2,3' }}
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
        # The cost cap is for each shard.
        run: |
          if [ "$HAS_KEY" != true ]; then
            TIERS=1
            echo "::notice::There is no API key, so only tier 1 runs."
          fi
          lorimer eval --tier "$TIERS" --shard "$SHARD" --host claude-code --env ANTHROPIC_API_KEY \
            --max-cost 5 --yes --output "$RUNNER_TEMP/shard"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: eval-shard-${{ matrix.shard }}
          path: ${{ runner.temp }}/shard/eval-*.json
          overwrite: true

  report:
    needs: trials
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - run: pipx install "${LORIMER_SOURCE:?Set the variable LORIMER_SOURCE}"
      - uses: actions/download-artifact@v5
        with:
          pattern: eval-shard-*
          path: ${{ runner.temp }}/shards
          merge-multiple: true
      - uses: actions/cache/restore@v4
        with:
          path: ${{ runner.temp }}/history
          key: eval-history-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: eval-history-
      - name: Merge the shards
        shell: bash
        run: |
          lorimer eval merge "$RUNNER_TEMP"/shards/eval-*.json --output "$RUNNER_TEMP/history" \
            --junit "$RUNNER_TEMP/junit.xml" | sed 's/^/    /' | tee -a "$GITHUB_STEP_SUMMARY"
      - if: ${{ !cancelled() }}
        uses: actions/cache/save@v4
        with:
          path: ${{ runner.temp }}/history
          key: eval-history-${{ github.run_id }}-${{ github.run_attempt }}
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: eval-report
          path: |
            ${{ runner.temp }}/history
            ${{ runner.temp }}/junit.xml
          overwrite: true
      - name: Every new rule has a scenario
        if: ${{ !cancelled() && github.event_name == 'pull_request' }}
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
        run: lorimer eval --coverage --fail-on-new "$BASE"
