//! Has the C compiler check our declarations against the header that comes with the plugin.

use std::mem::offset_of;
use std::path::Path;
use std::process::Command;

use julia_program::ElementType;

use super::sys;

pub struct Layout {
    pub name: &'static str,
    pub index: Option<usize>,
    pub size: usize,
    pub struct_size: usize,
    /// Name, offset and size.
    pub fields: Vec<(&'static str, usize, usize)>,
}

pub fn name_in_c(element: ElementType) -> String {
    format!("{element:?}").replace('I', "S").replace("Bool", "PRED")
}

/// C expressions, with the values that we take them to have.
fn claims() -> Vec<(String, usize)> {
    let mut claims = Vec::from(
        [
            ("PJRT_API_MAJOR", sys::API_MAJOR as usize),
            ("PJRT_Error_Code_RESOURCE_EXHAUSTED", sys::RESOURCE_EXHAUSTED as usize),
            (
                "PJRT_HostBufferSemantics_kImmutableOnlyDuringCall",
                sys::IMMUTABLE_ONLY_DURING_CALL as usize,
            ),
            ("PJRT_HostBufferSemantics_kImmutableZeroCopy", sys::IMMUTABLE_ZERO_COPY as usize),
            ("PJRT_Buffer_MemoryLayout_Type_Tiled", sys::LAYOUT_TILED as usize),
            ("PJRT_NamedValue_kString", sys::NAMED_STRING as usize),
            ("PJRT_NamedValue_kInt64", sys::NAMED_INT64 as usize),
            ("PJRT_NamedValue_kFloat", sys::NAMED_FLOAT as usize),
            ("PJRT_NamedValue_kBool", sys::NAMED_BOOL as usize),
            ("PJRT_Extension_Type_FFI", sys::EXTENSION_FFI as usize),
            ("sizeof(PJRT_Extension_Base)", size_of::<sys::Extension_Base>()),
            ("offsetof(PJRT_Extension_Base, type)", offset_of!(sys::Extension_Base, r#type)),
            ("offsetof(PJRT_Extension_Base, next)", offset_of!(sys::Extension_Base, next)),
            ("offsetof(PJRT_Api, pjrt_api_version)", offset_of!(sys::Api, pjrt_api_version)),
        ]
        .map(|(expression, value)| (expression.to_owned(), value)),
    );
    for element in ElementType::ALL {
        let name = name_in_c(element);
        claims.push((format!("PJRT_Buffer_Type_{name}"), sys::buffer_type(element) as usize));
    }
    for layout in sys::layouts() {
        let mut name = format!("PJRT_{}", layout.name);
        if let Some(index) = layout.index {
            let offset = size_of::<sys::Api>() + index * size_of::<sys::Handle>();
            claims.push((format!("offsetof(PJRT_Api, {name})"), offset));
            name += "_Args";
        }
        claims.push((format!("sizeof({name})"), layout.size));
        claims.push((format!("{name}_STRUCT_SIZE"), layout.struct_size));
        for (field, offset, size) in layout.fields {
            let field = field.trim_start_matches("r#");
            claims.push((format!("offsetof({name}, {field})"), offset));
            claims.push((format!("sizeof((({name}*)0)->{field})"), size));
        }
    }
    claims
}

fn compile(claims: &[(String, usize)]) -> Result<(), String> {
    let header =
        julia_xla::__private::pinned_cpu_plugin().unwrap().with_file_name("include/pjrt_c_api.h");
    compile_with(&header, claims)
}

pub fn compile_with(header: &Path, claims: &[(String, usize)]) -> Result<(), String> {
    let mut source = String::new();
    for (expression, value) in claims {
        source += &format!("_Static_assert({expression} == {value}, \"{expression}\");\n");
    }
    let folder = tempfile::tempdir().unwrap();
    let probe = folder.path().join("probe.c");
    std::fs::write(&probe, source).unwrap();
    let options = ["-fsyntax-only", "-include"];
    let output = Command::new("cc").args(options).args([header, &probe]).output().unwrap();
    if output.status.success() {
        return Ok(());
    }
    Err(String::from_utf8_lossy(&output.stderr).into_owned())
}

#[test]
fn declarations_match_the_header() {
    if let Err(report) = compile(&claims()) {
        panic!("{report}");
    }
}

#[test]
fn a_wrong_declaration_would_be_noticed() {
    let report = compile(&[("sizeof(PJRT_Program)".into(), 1)]).unwrap_err();
    assert!(report.contains("sizeof(PJRT_Program)"), "{report}");
}
