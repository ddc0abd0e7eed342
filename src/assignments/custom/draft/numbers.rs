//! Guesses the range of a number. It goes below 0, or far up, only where the model gives a reason.

use itertools::Itertools;

use super::{
    inputs::{Guess, is_whole, one_of},
    pointers::{Guesser, has_any},
    usage::{Test, Usage},
};
use crate::{
    domain::{Length, Type},
    source::Function,
};

/// By the end of a name.
#[rustfmt::skip]
const KNOWN: &[(&[&str], i64, i64)] = &[
    (&["month"], 1, 12), (&["year"], 1583, 2400), (&["day"], 1, 28), (&["hour"], 0, 23), (&["minute"], 0, 59),
    (&["digit"], 0, 9), (&["radix"], 2, 10), (&["score", "mark", "grade", "percent", "percentage", "age"], 0, 100),
];
/// These are never below 0.
const AMOUNTS: &[&str] = &[
    "count",
    "amount",
    "width",
    "height",
    "length",
    "size",
    "side",
    "weight",
    "price",
    "cost",
    "cent",
    "second",
    "minute",
    "hour",
    "day",
    "year",
    "radius",
    "rate",
    "income",
    "salary",
    "quantity",
    "distance",
    "time",
    "unit",
    "win",
    "vote",
    "score",
    "mark",
    "grade",
    "capacity",
    "total",
    "shift",
    "step",
    "speed",
    "mass",
    "principal",
];
/// A single number is taken to be an amount too, unless its name is very short or has one of these in it.
const SIGNED: &[&str] = &[
    "val",
    "num",
    "key",
    "item",
    "target",
    "data",
    "elem",
    "left",
    "right",
    "first",
    "other",
    "low",
    "high",
    "min",
    "max",
    "limit",
    "temp",
    "celsius",
    "fahrenheit",
    "degree",
    "balance",
    "offset",
    "delta",
    "real",
    "imag",
    "coef",
    "base",
    "threshold",
];
const PAIRS: [[&str; 2]; 7] = [
    ["low", "high"],
    ["lo", "hi"],
    ["min", "max"],
    ["from", "to"],
    ["start", "end"],
    ["first", "last"],
    ["lower", "upper"],
];
/// So that two numbers are often equal, and a failure is easy to follow.
const SMALL: i64 = 10;
const USUAL: i64 = 100;
/// Plain recursion reaches the Fibonacci number of this at once.
pub const MOST_FOR_RECURSION: i64 = 22;
const MOST_FOR_A_LOOP: i64 = 300;
const MOST_FOR_DIGITS: i64 = 99_999;
const MOST_NAMED: f64 = 1e7;
const MAX_THRESHOLDS: usize = 8;

#[derive(Clone, Copy)]
pub struct Span {
    pub least: i64,
    pub most: i64,
}

impl Span {
    /// A guard, such as `if (n < 0)`, shows that the handout covers both its sides.
    fn round(mut self, guards: &[Test]) -> Self {
        for Test { operator, constant, .. } in guards {
            let (at, margin) = (*constant as i64, (*constant as i64).abs() / 4 + 3);
            self.least = match *operator {
                "<" | ">=" if at <= self.least => {
                    if at == 1 {
                        0
                    } else {
                        at - margin
                    }
                }
                _ if at < 0 => self.least.min(at - margin),
                _ => self.least.min(at),
            };
            self.most = match *operator {
                _ if at > self.most => at + margin,
                ">" | "<=" if at == self.most => at + margin,
                _ => self.most,
            };
        }
        self
    }

    fn stating(self, [least, most]: [Option<i64>; 2]) -> Self {
        let least = least.unwrap_or(self.least);
        Self { least, most: most.filter(|most| *most > least).unwrap_or(self.most.max(least + SMALL)) }
    }

    fn options(self, guards: &[Test], is_real: bool) -> Vec<String> {
        let small =
            Self { least: self.least.max(-SMALL), most: self.most.min((self.least.max(1) - 1) + SMALL) };
        let is_wide = self.most - self.least > 3 * SMALL && self.least.abs() <= USUAL * SMALL;
        let middle = (self.most > USUAL * USUAL && is_wide).then_some(Self { most: USUAL * SMALL, ..small });
        let spans = is_wide.then_some(small).into_iter().chain(middle).chain([self]);
        let is_rare = |guard: &&Test| {
            (is_real || is_wide && guard.constant.abs() > SMALL as f64)
                && (self.least as f64..=self.most as f64).contains(&guard.constant)
        };
        let beside = |guard: &Test| match (is_real, guard.constant as i64) {
            (true, _) => guard.text.clone(),
            (false, at) => format!("{}..{}", (at - 1).max(self.least), (at + 1).min(self.most)),
        };
        let thresholds =
            guards.iter().filter(is_rare).map(beside).unique().take(MAX_THRESHOLDS).collect_vec();
        let spans = spans.map(|Self { least, most }| format!("{least}..{most}"));
        spans.chain((!thresholds.is_empty()).then(|| one_of(&thresholds))).collect()
    }
}

fn guards<'a>(usage: &Usage<'a>) -> Vec<Test<'a>> {
    usage
        .tests()
        .into_iter()
        .filter(|test| !test.is_in_loop && !test.is_for_a_sentinel() && test.constant.abs() < MOST_NAMED)
        .collect()
}

/// Whether it names one end of a range.
pub fn is_an_end(name: &str) -> bool {
    PAIRS.iter().flatten().any(|end| name.eq_ignore_ascii_case(end))
}

fn is_amount(name: &str) -> bool {
    has_any(name, AMOUNTS)
        || name.trim_end_matches(|c: char| c.is_ascii_digit()).len() > 2 && !has_any(name, SIGNED)
}

/// Values far from any others that it is tested for, such as the -999 that ends some readings.
fn sentinels(usage: &Usage) -> Vec<String> {
    usage
        .tests()
        .into_iter()
        .filter(Test::is_for_a_sentinel)
        .map(|test| test.text)
        .unique()
        .take(MAX_THRESHOLDS)
        .collect()
}

impl Test<'_> {
    fn is_for_a_sentinel(&self) -> bool {
        matches!(self.operator, "==" | "!=") && self.constant.abs() > USUAL as f64
    }
}

fn known(name: &str) -> Option<Span> {
    let name = name.to_lowercase();
    let is_it = |word: &&str| {
        name.trim_end_matches(|c: char| c.is_ascii_digit()).ends_with(word) && name != "average"
    };
    KNOWN
        .iter()
        .find(|(words, ..)| words.iter().any(is_it))
        .map(|(_, least, most)| Span { least: *least, most: *most })
}

impl Guesser<'_> {
    fn self_calls(&self) -> usize {
        let source = self.model.source;
        let reached = source.reach(&self.signature.name).into_iter().filter_map(|name| source.function(name));
        let count = |own: &Function| {
            (own.body..own.tokens.end).filter(|at| source.at(*at) == source.name(own)).count()
        };
        reached.map(count).max().unwrap_or(0)
    }

    pub fn takes_only_numbers(&self) -> bool {
        !self.signature.parameters.iter().any(|each| each.is_by_address())
    }

    fn has_pair(&self, first: &[&str], second: &[&str]) -> bool {
        let source = self.model.source;
        self.tokens().any(|at| first.contains(&source.at(at)) && second.contains(&source.at(at + 1)))
    }

    /// A parameter that is one number.
    pub fn number(&self, name: &str, of: &Type) -> Guess {
        let (usage, is_real) = (self.usage(name), of.unqualified().is_real());
        let guards = guards(&usage);
        if let Some(guess) = self.index(name, &usage).filter(|_| !is_real) {
            return guess;
        }
        let source = self.model.source;
        let is_tested = |at: &usize| {
            let [before, after] = [source.at(at - 1), source.at(at + 1)];
            before == "!"
                || matches!(after, "?" | "&&" | "||") && !before.contains(['=', '<', '>'])
                || after == ")" && (matches!(before, "&&" | "||") || source.at(at - 2) == "if")
        };
        if !is_real && !usage.mentions.is_empty() && usage.mentions.iter().all(is_tested) {
            return Guess::new(name, "[0, 1]").because("assumed to be a flag");
        } else if let Some(array) = self.array_searched_for(&usage, of) {
            let elements = self.element(array, &self.usage(array), of.unqualified(), false);
            return Guess::new(name, format!("[{elements}, {{ pick: {array} }}]"));
        }
        let (is_count, divides) = (
            usage.bounds_a_loop() || self.self_calls() > 0,
            !is_real && self.mentions_any(&["%", "%=", "/", "/=", ">>", ">>=", "<<"]),
        );
        let is_unsigned = matches!(of.unqualified(), Type::Integer { is_signed: false, .. });
        let is_amount =
            is_amount(name) || usage.is_passed_to(&["sqrt", "log"]) || is_real && usage.follows(&["/"]);
        let takes_sign = usage.is_passed_to(&["abs", "labs", "fabs"])
            || guards.iter().any(|guard| guard.constant == 0.0 && matches!(guard.operator, "<" | ">="))
                && usage.follows(&["-"]);
        let has_digits = !is_real && self.has_pair(&["%", "/", "/="], &["10"]);
        let by_a_variable = self.takes_only_numbers()
            && self.tokens().any(|at| {
                matches!(self.model.source.at(at), "%" | "%=") && self.model.constant_at(at + 1).is_none()
            });
        let named =
            self.dictionary().numbers.into_iter().filter(|number| *number < MOST_NAMED).fold(0.0, f64::max)
                as i64;
        let most = match () {
            () if usage.follows(&["<<", ">>"]) => 30,
            () if self.self_calls() > 1 && self.takes_only_numbers() => MOST_FOR_RECURSION,
            () if has_digits && usage.is_followed_by(&["%", "/", "/=", ";", ","]) => MOST_FOR_DIGITS,
            () if is_count && self.mentions_any(&["printf", "putchar", "puts"]) => {
                (2 * named).clamp(SMALL + 2, 4 * SMALL)
            }
            () if self.has_pair(&["&", ">>", ">>="], &["1"]) && !self.mentions_any(&["*", "*="]) => {
                u16::MAX.into()
            }
            () if is_count && !is_real => MOST_FOR_A_LOOP,
            () if guards.is_empty() && !is_real => USUAL.max(3 * named),
            () => USUAL,
        };
        let (least, why) = match () {
            () if takes_sign && !is_unsigned => (-most, None),
            () if is_real && is_amount && guards.is_empty() => (1, Some("at least 1")),
            () if by_a_variable
                && (is_count || self.mentions_any(&["for", "while"]))
                && !guards.iter().any(|guard| guard.constant <= 2.0) =>
            {
                (1, Some("at least 1"))
            }
            () if is_unsigned => (0, None),
            () if is_amount || !is_real && (is_count || divides) => (0, Some("never negative")),
            () => (-most, None),
        };
        let (known, [stated, highest]) = (known(name).filter(|_| !is_real || is_amount), self.stated(name));
        // A function that checks a date may be given one that does not exist.
        let checks_days = has_any(name, &["day"])
            && known.is_some()
            && (!guards.is_empty() || has_any(&self.signature.name, &["valid"]));
        let guessed =
            if checks_days { Span { least: 1, most: 32 } } else { known.unwrap_or(Span { least, most }) };
        let stated = stated.or(self.stated_of_all().filter(|least| *least > guessed.least && !takes_sign));
        let mut span = guessed.stating([stated, highest]).round(&guards);
        span.least = span.least.max(if is_unsigned { 0 } else { i64::MIN });
        let why = why
            .filter(|_| span.least == least && known.is_none() && stated.is_none())
            .map(|why| format!("assumed to be {why}"));
        let limit = self.limits.iter().find(|(own, _)| own == name).map(|(_, limit)| *limit);
        let why = limit.map_or(why, |_| Some("further out, the model overflows, fails or is slow".into()));
        let span = limit.unwrap_or(span);
        if let Some(days) = self
            .day_among(name, &self.signature.parameters.iter().map(|each| &*each.name).collect_vec())
            .filter(|_| !checks_days)
        {
            return Guess::new(name, days).because("assumed to be a day that the month has");
        } else if let Some(lower) = self.lower_end_of(name).filter(|_| !is_real) {
            let input = format!("[{lower}..{lower} + {SMALL}, {lower}..{lower} + {}]", span.most);
            return Guess::new(name, input).because(format!("assumed to be at least {lower}"));
        }

        Guess {
            why,
            ..Guess::new(name, one_of(&[span.options(&guards, is_real), sentinels(&usage)].concat()))
        }
    }

    /// The input of a day of the month, if the month is among `others`.
    pub fn day_among(&self, name: &str, others: &[&str]) -> Option<String> {
        let called = |word: &str| others.iter().find(|other| other.eq_ignore_ascii_case(word));
        let month = called("month").filter(|_| name.eq_ignore_ascii_case("day"))?;
        let leap = called("year")
            .map(|year| format!(" + ({year} % 4 == 0 && {year} % 100 != 0 || {year} % 400 == 0)"));
        let last =
            format!("({month} == 2 ? 28{} : 30 + ({month} + {month} / 8) % 2)", leap.unwrap_or_default());
        Some(format!("[1..28, \"28..{last}\"]"))
    }

    /// The parameter that starts the range which this one ends, unless the model sees to their being the wrong way round.
    fn lower_end_of(&self, name: &str) -> Option<&str> {
        let [lower, _] = PAIRS.iter().find(|[_, upper]| name.eq_ignore_ascii_case(upper))?;
        let lower = &self
            .signature
            .parameters
            .iter()
            .find(|each| each.name.eq_ignore_ascii_case(lower) && is_whole(&each.of))?
            .name;
        let is_guarded = [[lower, ">", name], [name, "<", lower]]
            .iter()
            .any(|test| self.has_tokens(&[&["if", "("], &test[..]].concat()));
        (!is_guarded).then_some(lower)
    }

    /// An array of its own type, with whose elements it is compared.
    fn array_searched_for(&self, usage: &Usage, of: &Type) -> Option<&str> {
        let source = self.model.source;
        let is_comparison = |at: usize| matches!(source.at(at), "==" | "!=" | "<" | ">" | "<=" | ">=");
        let is_compared = |array: &Usage| {
            let beside = |element: &usize| {
                [(array.end(*element), array.end(*element) + 1), (element - 1, element - 2)]
            };
            array
                .mentions
                .iter()
                .flat_map(beside)
                .any(|(between, other)| is_comparison(between) && usage.mentions.contains(&other))
        };
        let mut arrays = self
            .signature
            .parameters
            .iter()
            .filter(|each| each.of.depth() == 1 && each.of.innermost() == of.unqualified());
        arrays
            .find(|each| {
                usage.tests().is_empty() && is_compared(&self.usage(&each.name)) && !self.is_output(each)
            })
            .map(|each| &*each.name)
    }

    /// The variables by which the arrays among its parameters are indexed.
    fn indices(&self) -> impl Iterator<Item = &str> {
        self.signature.parameters.iter().flat_map(|each| self.usage(&each.name).indices().collect_vec())
    }

    /// A parameter that says where in an array.
    fn index(&self, name: &str, usage: &Usage) -> Option<Guess> {
        let source = self.model.source;
        let is_plain = |at: usize| {
            source.at(at - 1) == "[" && matches!(source.at(at + 1), "]" | "+" | "-" | "++" | "--")
        };
        let length_at = |at: usize| {
            let (mut start, mut depth) = (at - 2, 0);
            while source.at(start) == "]" {
                (start, depth) = (source.partner(start)? - 1, depth + 1);
            }
            self.length_of(source.at(start), depth)
        };
        let by_name = || {
            let counts_up = |at: &usize| self.indices().any(|index| source.at(at - 2) == index);
            let is_an_end = is_an_end(name) && usage.mentions.iter().any(counts_up);
            let depth = [&["row", "index", "pos"][..], &["col"]]
                .iter()
                .position(|words| has_any(name, words))
                .or(is_an_end.then_some(0))?;
            let parameters = self.signature.parameters.iter();
            let fields = self
                .signature
                .structs()
                .filter_map(|of| if let Type::Struct { fields, .. } = of { Some(fields) } else { None });
            let mut arrays = parameters.map(|each| &each.name).chain(fields.flatten().map(|(name, _)| name));
            arrays.find_map(|array| self.length_of(array, depth).filter(|length| length != name))
        };
        let length = usage
            .mentions
            .iter()
            .filter(|at| is_plain(**at))
            .find_map(|at| length_at(*at))
            .or_else(by_name)?;
        let is_guarded =
            guards(usage).iter().any(|guard| guard.constant == 0.0 && matches!(guard.operator, "<" | ">="));
        let least = self.lower_end_of(name).unwrap_or("0");
        let beside = |step: i64| {
            length.parse::<i64>().map_or(format!("{length} {} 1", if step < 0 { '-' } else { '+' }), |own| {
                (own + step).to_string()
            })
        };
        Some(match is_guarded {
            true => Guess::new(name, format!("[0..{}, -2..{}]", beside(-1), beside(1))),
            false if has_any(&self.signature.name, &["insert"]) => {
                Guess::new(name, format!("0..{length}")).because("assumed to be in range")
            }
            false => Guess::new(name, format!("{least}..{}", beside(-1))).because("assumed to be in range"),
        })
    }

    /// Of a parameter or a field of this name, so many indices in.
    fn length_of(&self, array: &str, depth: usize) -> Option<String> {
        let parameter = self.signature.parameters.iter().find(|each| each.name == array);
        let fields = self
            .signature
            .structs()
            .filter_map(|of| if let Type::Struct { fields, .. } = of { Some(fields) } else { None });
        let field = || fields.flatten().find(|(name, _)| name == array).map(|(_, of)| of);
        let outer = parameter.map(|each| &each.of).or_else(field)?;
        let inner = (0..depth).try_fold(outer, |of, _| {
            if let Type::Array(to, _) | Type::Pointer(to) = of { Some(&**to) } else { None }
        })?;
        match inner {
            Type::Array(_, Length::Fixed(length)) => Some(length.to_string()),
            Type::Array(_, Length::Constant(length)) if !length.is_empty() => Some(length.clone()),
            Type::Array(to, _) | Type::Pointer(to) if depth == 0 && parameter.is_some() => {
                (*to.unqualified() == Type::Char || self.usage(array).is_indexed())
                    .then(|| format!("len({array})"))
            }
            _ => None,
        }
    }

    /// A parameter that says how many elements there are.
    pub fn length(&self, name: &str) -> Guess {
        let guards = guards(&self.usage(name));
        let takes_none = self.says(r"\bempty\b|\bno (elements|values|items)|may be (0|zero)")
            || guards
                .iter()
                .any(|guard| guard.constant == 0.0 || guard.constant == 1.0 && guard.operator == "<");
        let [least, most] = self.stated(name);
        let least = if takes_none { 0 } else { least.unwrap_or(1) };
        let thresholds =
            guards.iter().map(|guard| guard.constant as i64 + 2).filter(|most| *most <= USUAL / 2);
        let most = most
            .filter(|most| (least + 1..=2 * SMALL).contains(most))
            .unwrap_or(thresholds.fold(least + SMALL - 1, i64::max));
        let guess = Guess::new(name, format!("{least}..{most}"));
        if least == 1 {
            guess.because("a length, assumed to be at least 1")
        } else {
            guess.because("a length")
        }
    }

    /// The elements of an array, or a field. `is_grid` says that it has rows.
    pub fn element(&self, name: &str, usage: &Usage, of: &Type, is_grid: bool) -> String {
        let (guards, is_real) = (guards(usage), of.is_real());
        let is_code = guards
            .iter()
            .all(|guard| matches!(guard.operator, "==" | "!=") && guard.constant.abs() < SMALL as f64);
        let is_flag = usage.is_followed_by(&["?", "&&", "||"])
            || usage.follows(&["!", "&&", "||"])
            || self.says(r"\b0s? (or|and) 1s?\b|\b1s? (or|and) 0s?\b");
        if !is_real
            && is_code
            && (is_grid && (is_flag || !guards.is_empty())
                || self.says(r"\b(are|is|holds?|of) 0s? (or|and) 1s?\b|\bbits\b"))
        {
            let codes = guards.iter().map(|guard| guard.constant as i64).chain([0, 1]).sorted().dedup();
            return one_of(&codes.map(|code| code.to_string()).collect_vec());
        }
        let is_unsigned = matches!(of, Type::Integer { is_signed: false, .. });
        let is_field = usage.follows(&[".", "->"]) && !usage.is_indexed() || usage.mentions.is_empty();
        let is_amount =
            is_unsigned || has_any(name, AMOUNTS) || is_field && is_amount(name) || usage.follows(&["["]);
        let guessed = known(name.trim_end_matches('s'))
            .unwrap_or(Span { least: if is_amount { 0 } else { -USUAL }, most: USUAL });
        let [stated, highest] = self.stated(name);
        let mut span = guessed
            .stating([stated.or(self.stated_of_all().filter(|least| *least > guessed.least)), highest])
            .round(&guards);
        span.least = span.least.max(if is_unsigned { 0 } else { i64::MIN });
        let options = span.options(&guards, is_real);
        match sentinels(usage) {
            none if none.is_empty() => one_of(&options),
            some => one_of(&[options.clone(), options, vec![one_of(&some)]].concat()),
        }
    }
}
