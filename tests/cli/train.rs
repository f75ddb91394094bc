//! `train`.

use vlhtrack::network::SHIPPED;
use vlhtrack_checkpoint::TensorFile;

use crate::command::{expect_error, expect_success};
use crate::fixture::{Fixture, SEQUENCE};

#[test]
fn fine_tuning_resumes_and_its_weights_change_the_boxes() {
    let fixture = Fixture::simulate(1, 5);
    fixture.write_file("descriptions.csv", "name;text\nSIM-PLAIN-0;a small object\n");
    let train = "train --video HSI-VIS --descriptions descriptions.csv --work work --stills 6 --scenes 0 --cuts 2 --frames 4";
    expect_success(&fixture, &format!("{train} --steps 2 --out tuned.safetensors"));
    expect_error(&fixture, &format!("{train} --steps 3 --out other.safetensors"), 1, "other options");

    // This is the state after an interruption in the second round of recording.
    for path in ["round-2/cut-0001/recording.json", "correction.checkpoint", "confidence.checkpoint"] {
        fixture.remove_file(&format!("work/{path}"));
    }
    let (_, log) = expect_success(&fixture, &format!("{train} --steps 2 --out resumed.safetensors"));
    assert!(log.matches("recorded").count() == 1 && !log.contains("network:"), "{log}");
    let tuned_bytes = fixture.read_bytes("tuned.safetensors");
    assert!(tuned_bytes == fixture.read_bytes("resumed.safetensors"), "resuming changed the weights");

    let [tuned, shipped] = [&tuned_bytes[..], SHIPPED].map(|bytes| TensorFile::parse(bytes).unwrap());
    for name in
        ["lbsm.projection", "fusion.gain", "lora.0.self.up", "dtum.up.weight", "correction.output.bias"]
    {
        assert!(
            tuned.read_matrix(name).unwrap() != shipped.read_matrix(name).unwrap(),
            "{name} was not trained"
        );
    }

    let track = format!("track {SEQUENCE} --descriptions descriptions.csv");
    expect_success(&fixture, &format!("{track} --out shipped.txt"));
    expect_success(&fixture, &format!("{track} --out tuned.txt --weights tuned.safetensors"));
    assert_ne!(fixture.read_lines("shipped.txt"), fixture.read_lines("tuned.txt"));
}
