# Records the tracker's boxes on fixed inputs, so that a change that should move no box can be checked.

REFERENCE_CHALLENGES=plain,look-alike,camouflage,occlusion,exit,light,change,tiny,pair,morph
REFERENCE_CLIPS=(otb_Basketball otb_Jogging1 uav10fps_truck4_1)

# Arguments: the CLI executable, the output directory.
record_reference_boxes() {
  local input_directory clip mode
  has_command ffmpeg || fail "the reference clips need ffmpeg on PATH"
  [[ -d ${VLHTRACK_DATA:-}/video/val ]] || fail "VLHTRACK_DATA must name a directory that holds video/val"
  input_directory=$(mktemp -d)
  "$1" simulate --out "$input_directory" --challenge $REFERENCE_CHALLENGES --count 2 --frames 50
  for clip in "${REFERENCE_CLIPS[@]}"; do
    mkdir -p "$input_directory/$clip/img"
    ffmpeg -nostdin -v error -i "$VLHTRACK_DATA/video/val/$clip.mp4" -q:v 2 "$input_directory/$clip/img/%04d.jpg"
    cat "$VLHTRACK_DATA/video/val/$clip.txt" >"$input_directory/$clip/groundtruth_rect.txt"
  done
  for mode in full fast; do
    "$1" track "$input_directory" --mode $mode --again --out "$input_directory.$mode/"
    # Line 1 of a box file is the ground truth, and is left out.
    (cd "$input_directory.$mode" && awk 'FNR > 1 { print FILENAME, FNR, $0 }' ./*.txt) >"$2/boxes-$mode.txt"
  done
  rm -r "$input_directory" "$input_directory".{full,fast}
}

# Compares the boxes with those in tests/reference, or replaces those if the argument is --record.
check_reference_boxes() {
  local output_directory mode
  build_cli
  if [[ ${1:-} == --record ]]; then
    record_reference_boxes "$CLI" tests/reference
    return
  fi
  output_directory=$(mktemp -d)
  record_reference_boxes "$CLI" "$output_directory"
  for mode in full fast; do
    cmp "tests/reference/boxes-$mode.txt" "$output_directory/boxes-$mode.txt" ||
      fail "the boxes in $output_directory differ from those in tests/reference"
  done
  echo "All $(cat "$output_directory"/*.txt | wc -l) boxes match tests/reference."
  rm -r "$output_directory"
}
