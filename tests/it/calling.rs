//! The one way of calling works for any interface, with no assignment behind it.

use roadtest::{
    compile::{Build, BuildRequest, Unavailable},
    domain::{Call, Driver, Interface, Length, Signature, Size, Type, Value, Variable, VariableId},
    plan::unchecked,
    project::{Course, Project},
    runner::Runner,
    tools::Tools,
};

use crate::support::{BINARY, edit};

const TEXT: &str = "
typedef struct { char tag[3]; double weight; int count; } Parcel;
static Parcel heavier(Parcel parcel, int *was) { *was = parcel.count++; parcel.weight *= 2; return parcel; }
";

fn parcel_type() -> Type {
    let fields =
        [("tag", Type::Char.array(Length::Fixed(3))), ("weight", Type::Double), ("count", Type::Int)];
    Type::Struct {
        name: "Parcel".into(),
        fields: fields.map(|(name, of)| (name.into(), of)).into(),
        layout: roadtest::domain::Layout { width: 24, offsets: vec![0, 8, 16], is_union: false },
    }
}

fn interface() -> Interface {
    let heavier =
        Signature::new(parcel_type(), "heavier", &[("parcel", parcel_type()), ("was", Type::Int.pointer())]);
    Interface { functions: vec![heavier, Signature::new(Type::Int, "rand", &[])], ..Interface::default() }
}

fn with_build(text: &str, test: impl FnOnce(&Build, Runner)) {
    let request = BuildRequest {
        project: &Project::of("a.c", text),
        course: &Course::default(),
        interface: &interface(),
        sizes: &[Size::default()],
        salvage: true,
        tells: Default::default(),
    };
    let tools = Tools::new(BINARY.as_ref(), roadtest::sandbox::Confinement::FULL).unwrap();
    let built = tools.with_launcher(|launcher| {
        let build = tools.build(&request, launcher)?;
        test(&build, Runner::new(launcher, &build));
        Ok(())
    });
    built.unwrap();
}

fn unavailable(build: &Build, function: usize) -> Option<Unavailable> {
    build.libraries().next().unwrap().unavailable[function].clone()
}

#[test]
fn a_struct_is_passed_and_returned_by_value() {
    let parcel = |weight, count| {
        Value::List(vec![
            Value::List([1, 2, 3].map(Value::Int).into()),
            Value::Float(weight),
            Value::Int(count),
        ])
    };
    let given = Variable { name: "parcel".into(), of: parcel_type(), initial: parcel(1.25, 7) };
    let mut driver = Driver::new(Size::default(), vec![given, Variable::unset("count", Type::Int)], 0);
    driver.call(Call::new(0, [0, 1].map(|at| Value::Variable(VariableId(at))).into()));
    let trial = unchecked(&interface(), &driver);
    with_build(TEXT, |_, mut runner| {
        let seen = runner.run_alone((&trial, Default::default())).unwrap();
        assert_eq!(parcel_type().decode(&seen.returned), Some(parcel(2.5, 8)));
        assert_eq!(seen.after(&trial.plan, 1), 7_i32.to_ne_bytes());
    });
}

#[test]
fn a_struct_of_another_layout_is_not_called() {
    with_build(&edit(TEXT, &[("double weight; int count;", "int count; double weight;")]), |build, _| {
        assert!(matches!(unavailable(build, 0), Some(Unavailable::OtherStruct { .. })));
    });
}

#[test]
fn a_required_function_that_only_libc_has_is_missing() {
    with_build(&format!("#include <stdlib.h>\nint roll(void) {{ return rand(); }}{TEXT}"), |build, _| {
        assert_eq!(unavailable(build, 1), Some(Unavailable::Missing));
    });
}
