#!/bin/sh
# Makes every table and figure of paper.tex in the current folder, and then paper.pdf.
# Run it again after Ctrl-C, and it goes on. An argument names an experiment file with machines of your own.
set -eu
machines=${1:-evaluation}

# The machines, their cost and their dependability.
tritnet inspect "$machines" --format latex --table sizing \
  --columns terminals,nodes,switches,switch_degree_max,cost,uniform_bound > machines.tex
tritnet compare "$machines" --set traffic.load=0 --set campaign.probability=1e-4 --out designs --format latex --table designs \
  --columns cost_per_terminal,smallest_fatal_set,failure_probability > designs.tex

# Uniform and adversarial traffic.
tritnet run "$machines" --sweep traffic.pattern=uniform,worst --sweep traffic.load=0.05,0.15,0.25,0.35,0.45,0.55,0.65,0.75,0.85 \
  --out load > /dev/null
tritnet run "$machines" --sweep traffic.pattern=uniform,worst --set traffic.load=saturation --out saturation \
  --format latex --table summary --columns saturation_load,bottleneck > saturation.tex

# An application, without and with faults.
tritnet compare "$machines" --set run=null --set campaign.probability=0.001 --set campaign.trials=60 --out job \
  --set 'workload={kind: stencil, ranks: 144, placement: random, bytes: 2048, iterations: 6, compute_cycles: 500, checkpoint: {every: 2, cycles: 200}}' \
  --format latex --table workload --columns completion_cycles,completion_cycles_p50,completion_cycles_p90,finished_share > job.tex

# Recovery: from the same fault in every machine, and from random ones.
tritnet run "$machines" --set traffic.load=0.3 --set run.cycles=4000 --set run.window=100 \
  --set 'faults=[{at: 1500, fail: [switch/@40, proc/@40]}]' --out fault > /dev/null
tritnet campaign "$machines" --set traffic.load=0.3 --set 'campaign={model: count, count: 1, parts: [switch], strike: 1500, trials: 24}' \
  --out recovery --format latex --table campaign --columns recovered_share,recovery_cycles_mean,delivered_share,latency_mean > recovery.tex

# Decline of distance and throughput as links between switches fail.
tritnet campaign "$machines" --set 'campaign={method: structural, parts: [switch-link], distances: true, trials: 200}' \
  --sweep campaign.probability=0,0.1,0.2,0.3,0.4 --out distance > /dev/null
tritnet campaign "$machines" --set traffic.load=saturation --set 'campaign={parts: [switch-link], trials: 4}' \
  --sweep campaign.probability=0,0.2,0.4 --out decline > /dev/null

# The second pass fills in the references.
pdflatex -interaction=batchmode "$(dirname "$0")/paper.tex"
pdflatex -interaction=batchmode "$(dirname "$0")/paper.tex"
