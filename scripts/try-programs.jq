# Its input is, for each program, the truth and then the diagnoses with the fault and without.

def guilty: [.at_fault | scan("(\\d+)(?:-(\\d+))?") | range(.[0] | tonumber; (.[1] // .[0] | tonumber) + 1)];

def misses($truth; $twin):
  (.focus.to - .focus.from) as $length
  | if $truth.at_fault == "-" then select(.health != "healthy") | "a finding on a healthy run"
    elif .findings == [] then "no finding"
    else (select([.findings[].ranks[]] - ($truth | guilty) != []) | "an innocent rank"),
      (select(any(.findings[1:][]; .ranks != [])) | "a second finding with ranks"),
      (select(all(.findings[0] | .gain, .gain_if_removed | values; 100 * . / $length - $truth.gain | fabs > 5)) | "a gain off by over 5 points"),
      (select(any($twin.findings[]; .ranks != [])) | "a rank named in the twin")
    end;

. as $all | [range(0; length; 3) | $all[.:. + 3] as [$truth, $run, $twin]
  | {name: $truth.name, misses: [$run | misses($truth; $twin)], steps: ($run.iterations // "none" | tostring), true_steps: ($truth.steps | sub("^-$"; "none"))}]
| (.[] | select(.misses != []) | "\(.name): \(.misses | join(", "))"),
  (.[] | select(.steps != .true_steps) | "\(.name): \(.steps) steps for \(.true_steps)"),
  "\(map(select(.misses == [])) | length) of \(length) are right. The steps are right in \(map(select(.steps == .true_steps)) | length),"
  + " and wrong in \(map(select(.steps != .true_steps and .steps != "none")) | length)."
