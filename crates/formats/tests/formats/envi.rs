//! ENVI headers, in the variants that different tools write.

use vlhtrack_core::Result;
use vlhtrack_formats::Sequence;

use crate::support::{create_cube, expect_error, open_files, read_first_frame};
use crate::writers::encode_envi;

fn create_header_and_data() -> (String, Vec<u8>) {
    let [header, data] = encode_envi(create_cube().view(), "bil", "<u2", "");
    (String::from_utf8(header).unwrap(), data)
}

fn open_with_header(header: &str) -> Result<Sequence> {
    open_files([("x.hdr", header.into()), ("x.raw", create_header_and_data().1)])
}

#[test]
fn every_interleave_data_type_and_file_name_pair_opens() {
    let name_pairs = [
        ["x.hdr", "x.raw"],
        ["x.dat.hdr", "x.dat"],
        ["X.HDR", "X.IMG"],
        ["x.hdr", "x.cue"],
        ["x.hdr", "X.hyspex"],
        ["帧.hdr", "帧"],
    ];
    let cube = create_cube();
    let dtypes = ["<u2", ">u2", ">i2", "<i4", ">u4", ">f4", "<f8", ">i8", "<u8"];
    for (index, dtype) in dtypes.into_iter().enumerate() {
        let contents = encode_envi(cube.view(), ["bsq", "bil", "bip"][index % 3], dtype, "");
        assert_eq!(
            read_first_frame(open_files(name_pairs[index % 6].into_iter().zip(contents))),
            cube,
            "{dtype}"
        );
    }
    let [header, data] = encode_envi(cube.view(), "bsq", "<u2", "header offset = 7");
    assert_eq!(
        read_first_frame(open_files([("x.hdr", header), ("x.raw", [vec![9; 7], data].concat())])),
        cube
    );
}

#[test]
fn header_formatting_does_not_change_the_result() {
    let header = create_header_and_data().0
        + "description = {a = b\n  c}\nsensor type =\nwavelength = {450,\n460, 470,\n480,490}\n";
    for variant in [
        header.replace('\n', "\r\n"),
        header.replace('\n', "\r"),
        header.to_uppercase(),
        header.replace(" = ", "\t=").replace(',', "\t"),
        header.replace(',', ";"),
        header.replace("byte order = 0\n", ""),
        format!("\u{feff}My cube\n\n; lines = 2\n{}\n\n\n", header.replace('\n', " \n\n")),
        header.replace(",\n", "\n,").replace("wavelength", "wavelengths"),
        header.replace("= {450", "=\n[450").replace("490}", "490]"),
        header.replace("{450,\n460, 470,\n480,490}", "{0.45, 0.46, 0.47, 0.48, 0.49}"),
        header.clone() + "wavelength units = Micrometers",
    ] {
        let sequence = open_with_header(&variant).unwrap();
        assert_eq!(
            sequence.info().wavelengths_nm,
            Some(vec![450.0, 460.0, 470.0, 480.0, 490.0]),
            "{variant}"
        );
        assert_eq!(sequence.frame(1).unwrap().values(), create_cube());
    }
    let too_few_wavelengths = open_with_header(&header.replace(",490", "")).unwrap();
    assert_eq!(too_few_wavelengths.info().wavelengths_nm, None);
    assert!(too_few_wavelengths.info().warnings[0].contains("4 wavelengths"));
}

#[test]
fn ignore_value_becomes_nan_except_in_the_stored_frame() {
    let sequence = open_with_header(&(create_header_and_data().0 + "data ignore value = 31")).unwrap();
    assert!(sequence.frame(1).unwrap().values()[[1, 1, 0]].is_nan());
    assert_eq!(sequence.stored_frame(1).unwrap().values(), create_cube());
}

#[test]
fn errors_name_the_invalid_or_missing_part() {
    let (header, data) = create_header_and_data();
    for (variant, expected) in [
        (header.replace("lines = 19", "lines = 20"), "x.raw: the data is truncated"),
        (header.replace("lines = 19", "lines = 9000000000000"), "truncated"),
        (header.replace("lines = 19", "lines = -1"), "line 3: lines"),
        (header.replace("type = 12", "type = 6"), "line 5: data type"),
        (header.replace("interleave = bil\n", ""), "lacks the required ENVI header field `interleave`"),
        (header.clone() + "bands = 4", "line 8: line 4"),
        (header.clone() + "wavelength = {450,", "line 8: the list is never closed"),
        ("BYTEORDER I\nLAYOUT BIL\nNROWS 19".into(), "ESRI"),
        ("\x5c\x01\0\0\0".into(), "binary"),
    ] {
        let message = expect_error(open_with_header(&variant));
        assert!(message.starts_with("x.hdr: ") && message.contains(expected), "{message}");
    }
    assert!(expect_error(open_files([("x.hdr", header.clone().into())])).contains("data file is missing"));
    assert!(expect_error(open_files([("x.raw", data.clone())])).contains("needs its header"));
    let last_header_missing =
        open_files([("1.hdr", header.into()), ("1.raw", data.clone()), ("2.raw", data)]).unwrap();
    assert_eq!(expect_error(last_header_missing.frame(2)), "2.hdr: the file is missing");
}
