use crossfoot_formula::*;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

fn meaning(text: &str) -> String {
    match parse(text) {
        Ok(expr) => canonical(&expr, None),
        Err(error) => error.to_string(),
    }
}

#[test]
fn operators_bind_as_in_excel() {
    for (text, expected) in [
        ("=-2^2", "((-2)^2)"),
        ("=2^-2", "(2^(-2))"),
        ("=2^3^2", "((2^3)^2)"),
        ("=1+2*3%&\"a\"\"b\"<=4", "(((1+(2*(3%)))&\"a\"\"b\")<=4)"),
        ("=-5%", "((-5)%)"),
        ("=SUM((A1,B2:C3 C1:C9),D1)", "SUM((A1,(B2:C3 C1:C9)),D1)"),
        ("=A1:INDEX(B:B,2)", "(A1: INDEX(B:B,2))"),
        ("=@A1:A3+B1#", "((@A1:A3)+(B1#))"),
        ("= + a1 * ( 1.5e3 - .5 )", "(A1*(1500-0.5))"),
    ] {
        assert_eq!(meaning(text), expected, "{text}");
    }
}

#[test]
fn reads_every_kind_of_operand() {
    for (text, expected) in [
        ("=SUM(Jan:Mar!B2,'Q1 ''x'''!$A:$B,1:$3)", "SUM(JAN:MAR!B2,'Q1 ''X'''!$A:$B,1:$3)"),
        ("=[1]Data!A1+'C:\\x\\[b.xlsx]S'!n", "('[1]DATA'!A1+'[C:\\X\\B.XLSX]S'!N)"),
        ("=Données!A1:Données!B2", "(DONNÉES!A1: DONNÉES!B2)"),
        ("=LOG10(XFD1048576)+XFE1", "(LOG10(XFD1048576)+XFE1)"),
        ("={1,-2;\"a\",#N/A}", "{1,-2;\"a\",#N/A}"),
        ("=_xlfn._xlws.FILTER(a,,)", "FILTER(A,,)"),
        ("=_xlfn.LAMBDA(_xlpm.x,_xlpm.x)(2)", "LAMBDA(X,X)(2)"),
        ("=[1]!'ACME,LAST'/100", "('[1]'!'ACME,LAST'/100)"),
        ("=Sheet1!#REF!+#REF!A1", "(#REF!+#REF!)"),
        ("=T[@[Net '#]]", "T[[#THIS ROW],[NET '#]]"),
        ("=T[[#Headers],[#Data],[a]:[b]]", "T[[#HEADERS],[#DATA],[A]:[B]]"),
        ("=SUM([Net])+T[]", "(SUM([[#DATA],[NET]])+T[[#DATA]])"),
    ] {
        assert_eq!(meaning(text), expected, "{text}");
    }
}

#[test]
fn errors_name_the_place() {
    assert_eq!(meaning("=SUM(A1"), "the formula ends where \")\" should follow");
    assert_eq!(meaning("=1+*2"), "expected a value at character 4, found *");
    assert_eq!(meaning("={1,A1}"), "expected a constant at character 5, found A1");
    assert_eq!(meaning("=1 2"), "expected an operator at character 4, found 2");
    assert!(meaning(&"(".repeat(9000)).contains("levels deep"));
}

#[test]
fn spans_cover_whole_expressions() {
    let text = "=IF(Pay!A1 > 2, (B1+1)%, )";
    let tree = parse(text).unwrap();
    let parts: Vec<_> = tree.walk().skip(1).map(|expr| expr.span.of(text)).collect();
    assert_eq!(parts, ["Pay!A1 > 2", "Pay!A1", "2", "(B1+1)%", "(B1+1)", "B1+1", "B1", "1", ""]);
}

#[test]
fn copying_moves_only_relative_references() {
    let copy = shift("=LOG10( A1 )+$B1&\"A1\"&SUM(C$1:C1,D:D,T[A1])", Offset::new(2, 1));
    assert_eq!(copy, "=LOG10( B3 )+$B3&\"A1\"&SUM(D$1:D3,E:E,T[A1])");
    assert_eq!(shift("=A1+B2", Offset::new(-1, 0)), "=#REF!+B1");
}

#[test]
fn stored_formulas_read_as_typed() {
    let stored = "_xlfn.LAMBDA(_xlop.x,_xlfn.SINGLE(A:A)&_xlfn.ANCHORARRAY(B1)&\"_xlfn.\")";
    assert_eq!(as_typed(stored), "=LAMBDA([x],@A:A&B1#&\"_xlfn.\")");
}

#[test]
fn a_change_is_reported_in_whole_tokens() {
    let (old, new) = ("=SUM(A1:A10)*2", "=SUM(A1:A11)*2");
    let (from, to) = changed_spans(old, new);
    assert_eq!((from.of(old), to.of(new)), ("A1:A10", "A1:A11"));
    let (from, to) = changed_spans("=A1", "=A1+B1");
    assert_eq!((from.of("=A1"), to.of("=A1+B1")), ("", "+B1"));
}

fn formulas() -> impl Strategy<Value = String> {
    let leaf = prop_oneof!["[1-9]", "\\$?[B-F]\\$?[2-9]", "[B-C][2-4]:[D-E][5-9]", "\"[a-z]\""];
    leaf.prop_recursive(4, 24, 2, |inner| {
        prop_oneof![
            (inner.clone(), "[-+*/^&=<>]", inner.clone())
                .prop_map(|(a, op, b)| format!("{a}{op}{b}")),
            (inner.clone(), inner.clone()).prop_map(|(a, b)| format!("MAX({a}, {b})")),
            inner.prop_map(|a| format!("-({a})")),
        ]
    })
}

fn grouping(node: &formualizer_parse::parser::ASTNode) -> String {
    use formualizer_parse::parser::ASTNodeType::*;
    match &node.node_type {
        BinaryOp { op, left, right } => format!("({}{op}{})", grouping(left), grouping(right)),
        UnaryOp { op, expr } => format!("({op}{})", grouping(expr)),
        Function { name, args } => {
            format!("{name}({})", args.iter().map(grouping).collect::<Vec<_>>().join(","))
        }
        _ => "x".to_owned(),
    }
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_text_is_parsed_or_refused(text in "[-A-C1-3$:!'\"\\[\\]#@(){},;. é+%]{0,16}") {
        if let Ok(tree) = parse(&text) {
            prop_assert!(tree.walk().all(|expr| text.get(expr.span.range()).is_some()));
        }
        prop_assert_eq!(shift(&text, Offset::default()), text);
    }

    #[test]
    fn copies_share_a_key(text in formulas(), rows in 0..50, cols in 0..30) {
        let (origin, by) = (Position::new(4, 4), Offset::new(rows, cols));
        let (mut first, mut second) = (String::new(), String::new());
        write_copy_key(&text, origin, &mut first);
        write_copy_key(&shift(&text, by), origin.moved(by).unwrap(), &mut second);
        prop_assert_eq!(first, second);
    }

    #[test]
    fn an_independent_parser_groups_alike(text in formulas()) {
        let theirs = |text: &str| grouping(&formualizer_parse::parser::parse(format!("={text}")).unwrap());
        prop_assert_eq!(theirs(&text), theirs(&meaning(&text)));
    }
}

#[test]
fn a_storage_prefix_stays_unless_a_name_follows_it() {
    assert_eq!(meaning("=_xlop.(100,3)"), "_XLOP.(100,3)");
    assert_eq!(meaning("=_xlfn.1(2)"), "_XLFN.1(2)");
}

#[test]
fn a_range_between_two_names_is_not_printed_as_columns() {
    assert_eq!(meaning("=BB: MB"), "(BB: MB)");
    assert_eq!(meaning("=E1:+D6"), "(E1: D6)");
    assert_eq!(meaning("=A2\n:B4"), meaning(&meaning("=A2\n:B4")));
}

#[test]
fn a_constant_keeps_the_parentheses_that_let_it_stand_for_a_reference() {
    assert_eq!(meaning("=Rate (4)"), "(RATE (4))");
    assert_eq!(meaning("=(4)(4)"), "(4)(4)");
}

#[test]
fn a_reference_that_is_called_keeps_its_parentheses() {
    for (text, printed) in [("=(A1:C$2)(A1,2)", "(A1:C$2)(A1,2)"), ("=((+b7))(1)", "(B7)(1)")] {
        assert_eq!(canonical(&parse(text).unwrap(), None), printed);
    }
}
