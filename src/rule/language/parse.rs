//! The grammar of a rule.

use super::cursor::Cursor;
use super::report::Problem;
use super::syntax::{
    Clause, Condition, Effect, Hold, Limits, NewLink, NewState, Pattern, Piece, Reach, Term, Test,
};

type Parsed<T> = Result<T, Problem>;

const RESULT_SIGNS: [char; 4] = [':', '=', '^', '@'];
const PATTERN: &str = "a state, a set or `*`";

/// Reads all that is left of a line as one rule.
pub(super) fn clause(cursor: Cursor, line: usize) -> Parsed<Clause> {
    Parser { cursor, limits: Limits::default() }.clause(line)
}

struct Parser<'a> {
    cursor: Cursor<'a>,
    limits: Limits,
}

impl Parser<'_> {
    fn clause(mut self, line: usize) -> Parsed<Clause> {
        let start = self.cursor.position();
        let base = self.pattern()?.ok_or_else(|| {
            let hint =
                "a rule begins with the cell that it is for, a setting with `!`, and a comment with `//`";
            self.cursor.expected(PATTERN, hint)
        })?;
        let mut conditions = Vec::new();
        if !self.at_result() {
            conditions.push(self.condition()?);
            while self.cursor.eat('&') {
                conditions.push(self.condition()?);
            }
        }
        let effect_start = self.cursor.position();
        let effect = self.effect()?;
        self.end(effect)?;
        let (span, effect_span) = (self.cursor.since(start), self.cursor.since(effect_start));
        Ok(Clause { base, conditions: conditions.into(), effect, line, span, effect_span })
    }

    /// Whether the conditions end here: either the result comes next, or the line ends without one.
    fn at_result(&self) -> bool {
        self.cursor.peek().is_none_or(|c| RESULT_SIGNS.contains(&c))
    }

    fn condition(&mut self) -> Parsed<Condition> {
        let start = self.cursor.position();
        while self.limit() {}
        let negated = self.cursor.eat('~');
        let (mut pieces, mut has_term) = (Vec::new(), false);
        while !(has_term && (self.at_result() || self.cursor.peek() == Some('&'))) {
            if self.cursor.eat('(') {
                pieces.push(Piece::Hold(self.hold()?));
            } else if !self.limit() {
                pieces.push(Piece::Term(self.term()?));
                has_term = true;
            }
        }
        Ok(Condition { negated, pieces: pieces.into(), span: self.cursor.since(start) })
    }

    /// Takes a limit, if one comes next.
    fn limit(&mut self) -> bool {
        let limit = match () {
            () if self.cursor.eat('|') => &mut self.limits.mirrors,
            () if self.cursor.eat('$') => &mut self.limits.wormholes,
            () => return false,
        };
        *limit = Some(self.cursor.digit().unwrap_or(0));
        true
    }

    /// Reads the rest of a hold, after its `(`.
    fn hold(&mut self) -> Parsed<Hold> {
        let hold = if self.cursor.eat('.') { Hold::Probe } else { Hold::Target };
        if !self.cursor.eat(')') {
            return Err(self.cursor.expected("`)`", "a hold is `()` or `(.)`; brackets do not group"));
        }
        self.cursor.eat(';');
        Ok(hold)
    }

    fn term(&mut self) -> Parsed<Term> {
        let start = self.cursor.position();
        let (skips, negated) = (self.cursor.eat('-'), self.cursor.eat('~'));
        let mut reach = match self.cursor.eat('%') {
            false => Reach::Ring,
            true if self.cursor.eat('_') => Reach::BaseLink,
            true if self.cursor.eat('.') => Reach::ProbeLink,
            true => Reach::RingLink,
        };
        let asks = self.cursor.eat('?');
        let pattern =
            self.pattern()?.ok_or_else(|| self.cursor.expected(PATTERN, self.term_hint(negated)))?;
        let span = self.cursor.since(start);
        let test = if asks && pattern == Pattern::Any { Test::IsSaved } else { Test::Is(pattern) };
        if asks && test != Test::IsSaved {
            if reach != Reach::Ring {
                let hint = "after `%`, `%_` or `%.` comes a state, a set, `*` or `?*`";
                return Err(Problem::new(span, "a chain cannot ask about the saved state", hint));
            }
            reach = Reach::Saved;
        }
        if skips && !reach.takes_a_place() {
            let hint = "remove the `-`: only terms that read the ring can pass over places";
            return Err(Problem::new(span, "`-` stands before a term that takes no place", hint));
        }
        Ok(Term { reach, skips, negated, test, limits: self.limits, span })
    }

    fn term_hint(&self, negated: bool) -> &'static str {
        match self.cursor.peek() {
            Some('-') if negated => "to pass over places up to one that does not match, write `-~`",
            Some('0'..='9') => "a set is written `#1`, and a limit has one digit at most",
            Some('>') => "a result begins with `:`, `=`, `^` or `@`",
            Some(',') => "terms follow each other with no commas, and `&` joins conditions",
            Some('/') => "a comment begins with `//`",
            None | Some('&' | ':' | '=' | '^' | '@') => {
                "a condition has at least one term, such as `b` or `-#1`"
            }
            Some(_) => {
                "a term is `-`, `~` and `%`, each if needed and in that order, and then what to test for"
            }
        }
    }

    fn pattern(&mut self) -> Parsed<Option<Pattern>> {
        Ok(match () {
            () if self.cursor.eat('*') => Some(Pattern::Any),
            () if self.cursor.eat('#') => {
                let hint = "sets are `#1` to `#9`; a comment after a rule begins with `//`";
                Some(Pattern::Set(set_number(&mut self.cursor, hint)?))
            }
            () => self.cursor.state().map(Pattern::State),
        })
    }

    fn effect(&mut self) -> Parsed<Effect> {
        let (state, link) = match () {
            () if self.cursor.eat(':') => (self.new_state()?, NewLink::Kept),
            () if self.cursor.eat('=') => (self.new_state()?, self.new_link()),
            () if self.cursor.eat('^') => (NewState::Kept, self.new_link()),
            () if self.cursor.eat('@') => return Ok(Effect::Wormhole(self.cursor.state())),
            () => {
                let hint = "a rule ends with `:`, `=`, `^` or `@`, as in `ab:c`";
                return Err(self.cursor.expected("a result", hint));
            }
        };
        Ok(Effect::Become { state, link })
    }

    fn new_state(&mut self) -> Parsed<NewState> {
        Ok(self.pattern()?.map_or(NewState::OfProbe, NewState::Written))
    }

    fn new_link(&mut self) -> NewLink {
        match () {
            () if self.cursor.eat('+') => NewLink::Sum,
            () if self.cursor.eat('.') => NewLink::AtProbe,
            () => NewLink::Plain,
        }
    }

    fn end(&self, effect: Effect) -> Parsed<()> {
        let hint = match (self.cursor.peek(), effect) {
            (None, _) => return Ok(()),
            (Some('+' | '.'), Effect::Become { link: NewLink::Kept, .. }) => {
                "`:` keeps the link; to compute one, write `=`"
            }
            (Some(c), Effect::Become { state: NewState::Kept, .. }) if c.is_ascii_alphabetic() => {
                "`^` keeps the state; to change it too, write `=`"
            }
            _ => "a line holds one rule, with one new state; a comment after it begins with `//`",
        };
        Err(self.cursor.expected("the end of the rule", hint))
    }
}

/// A digit from 1 to 9.
pub(super) fn set_number(cursor: &mut Cursor, hint: &str) -> Parsed<u8> {
    let number = if cursor.peek() == Some('0') { None } else { cursor.digit() };
    number.ok_or_else(|| cursor.expected("a set's number, from 1 to 9", hint))
}
