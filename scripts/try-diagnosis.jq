# Its input is, for each program, the truth and then the diagnoses from its recording and from Paje.

def is_about($fault):
  if $fault.ranks == [] then .ranks == [] and (.kind == "moving_imbalance") == ($fault.kind == "moving") and .kind != "transfer"
  else $fault.ranks - .ranks == [] end;

# A finding that names the ranks of both faults is held against the run with neither.
def judge($truth; $points):
  ([$truth.faults[].ranks[]]) as $guilty | . as $diagnosis
  | {program: $truth.program, is_unsure: (.health == "unsure"), is_healthy: ($truth.faults == []),
     innocent: ([.findings[].ranks[]] - $guilty), false_alarm: ($truth.faults == [] and any(.findings[]; .ranks != [])),
     faults: [$truth.faults[] | . as $fault
       | ([$diagnosis.findings[] | select(is_about($fault))]) as $about
       | (if any($about[0] // empty; . as $finding | all($truth.faults[]; . as $each | $finding | is_about($each)))
          then $truth.healthy else .without end) as $fixed
       | (100 * ($truth.elapsed - $fixed) / $truth.elapsed) as $gain
       | {kind, gain: $gain, matters: (100 * ($truth.elapsed - .without) / $truth.elapsed >= 2), is_found: ($about != []),
          error: ([$about[] | .gain, .gain_if_removed | values | 100 * . / $truth.elapsed - $gain] | min_by(fabs))}
       | .is_close = (.error != null and (.error | fabs) <= $points)]};

def misses($format):
  .[] | "\($format) \(.program): " + (
    (select(.innocent != []) | "names \(.innocent)"), (select(.false_alarm) | "a finding on a healthy run"),
    (.faults[] | select(.matters and (.is_found | not)) | "misses \(.kind), of \(.gain | round)%"),
    (.faults[] | select(.error != null and (.is_close | not)) | "\(.kind) is off by \(.error * 10 | round / 10) points"));

def count(test): "\(map(select(test)) | length) of \(length)";

def row($format; $points):
  [.[].faults[]] as $faults
  | "| \($format) | \(count(.innocent != [])) | \(map(select(.is_healthy)) | count(.false_alarm)) | \($faults | map(select(.matters)) | count(.is_found))"
    + " | \($faults | map(select(.error != null)) | count(.is_close)), within \($points) | \(count(.is_unsure)) |";

. as $all | [range(0; length; 3) | $all[.:. + 3]]
| map(.[0] as $truth | .[1] | judge($truth; 3)) as $recording
| map(.[0] as $truth | .[2] | judge($truth; 5)) as $paje
| ($recording | misses("Recording")), ($paje | misses("Paje")),
  "| From | Runs with an innocent rank named | Healthy runs with a finding | Faults of 2% or more found | Gains that are right, in points of the run | Unsure |",
  "|---|---|---|---|---|---|", ($recording | row("Recording"; 3)), ($paje | row("Paje"; 5))
