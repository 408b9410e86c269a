//! The slips and features that a diagnosis is weighed by, each with our own estimate of its weight.
//!
//! A weight is a natural logarithm of odds: a feature with a weight of 1 makes a fix about three
//! times as likely. The estimates order the search, and are where the fit starts from. Users see
//! only what the fitted weights give, so a new fit changes the ranking and never what is found.

/// Declares an enum whose variants each have a name and an estimate.
macro_rules! weighed {
    ($(#[$doc:meta])* $kind:ident { $($(#[$about:meta])* $variant:ident $name:literal $estimate:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $kind { $($(#[$about])* $variant,)* }

        impl $kind {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub const fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            pub const fn estimate(self) -> f64 {
                match self { $(Self::$variant => $estimate,)* }
            }
        }
    };
}

weighed! {
    /// A kind of fault. Its weight is that of its commonest form, and a rarer form pays
    /// [`Feature::Rarity`] on top.
    Slip {
        Operator "operator" -2.5,
        Comparison "comparison" -2.5,
        Function "function" -2.7,
        Parentheses "parentheses" -3.0,
        Sign "sign" -3.2,
        /// Two operands the wrong way round, or a ratio upside down.
        Order "order" -4.0,
        RangeShort "range-short" -2.4,
        RangeLong "range-long" -3.0,
        RangeDisplaced "range-displaced" -3.8,
        Reference "reference" -3.2,
        /// A `$` missing or spare.
        Anchor "anchor" -2.2,
        /// A value typed into a formula in place of a reference.
        HardCoded "hard-coded" -2.2,
        /// A constant that a slip of the fingers explains.
        MistypedConstant "mistyped-constant" -3.0,
        /// Any other number in a formula.
        OtherConstant "other-constant" -3.6,
        /// Text in a formula, such as a criterion.
        Text "text" -3.5,
        DroppedTerm "dropped-term" -3.0,
        DroppedFactor "dropped-factor" -4.0,
        /// A conversion left out, such as minutes to hours.
        UnitFactor "unit-factor" -4.0,
        /// A term, a factor or a function that does not belong.
        Extra "extra" -4.5,
        /// A ROUND, a floor of zero or the like left out.
        Wrapper "wrapper" -4.5,
        /// A lookup's column or match mode.
        Lookup "lookup" -2.2,
        /// A formula that looks right and is known not to be, such as `10<A2<20`.
        Pitfall "pitfall" -2.5,
        /// A formula that differs from those around it.
        Stray "stray" -3.8,
        /// A formula that differs from its counterpart in a parallel block or on another sheet.
        UnlikeParallel "unlike-parallel" -4.0,
        /// Values typed or pasted over formulas that the workbook has elsewhere.
        TypedOver "typed-over" -5.0,
        /// Values typed over a formula that we had to work out anew.
        LostFormula "lost-formula" -4.5,
        /// Blanks where formulas belong.
        Unfilled "unfilled" -5.5,
        MistypedInput "mistyped-input" -4.5,
        /// Any other number in an input.
        OtherInput "other-input" -6.0,
        BlankInput "blank-input" -6.0,
        /// A number or a date held as text.
        StoredAsText "stored-as-text" -2.0,
        /// A key that is spelt another way.
        Key "key" -3.5,
        /// A row or a key that is there twice.
        Duplicate "duplicate" -2.0,
        /// An entry unlike the rest of its column: in its scale, its sign, or its day and month.
        OddEntry "odd-entry" -2.0,
        /// A name's target, or a table's extent.
        Definition "definition" -3.0,
        /// A fix of the first look that no other slip gives.
        Finding "finding" -4.5,
        /// The user's own idea.
        Tried "tried" -3.0,
    }
}

weighed! {
    /// Something that speaks for a hypothesis or against it.
    Feature {
        /// The logarithm of how many forms of the slip are at least as likely as this one.
        Rarity "rarity" -1.0,
        /// The logarithm of how many numbers are as round as one that was solved for.
        Digits "digits" -1.0,
        /// The logarithm of how many places of its sort the wrong values rest on.
        Places "places" -0.5,
        /// Each fault after the first.
        AnotherFault "another-fault" -3.5,
        /// The same slip was made in formulas that are not copies of each other.
        Repeated "repeated" -2.0,
        /// The logarithm of how many of its changes no wrong value rests on.
        Unconfirmed "unconfirmed" -1.0,

        /// How much better the new formula agrees with those around it, or how much worse.
        PatternRestored "pattern-restored" 1.0,
        PatternBroken "pattern-broken" -1.0,
        /// How much less odd the formula looks, or how much more.
        LessOdd "less-odd" 1.0,
        MoreOdd "more-odd" -1.0,
        /// It reads a figure that nothing used.
        TakesUpUnused "takes-up-unused" 1.6,
        /// It leaves a figure that nothing uses.
        LeavesUnused "leaves-unused" -1.6,
        /// How much better the labels of what it reads agree with its own.
        LabelsAgree "labels-agree" 1.0,
        /// The changed cells cease to show an error value, or begin to.
        MendsError "mends-error" 3.0,
        /// The first look warns of its cells.
        Warned "warned" 0.7,
        /// The first look has this very fix.
        Suggested "suggested" 0.7,
        /// The user has rejected other changes to its cells.
        RejectedNearby "rejected-nearby" -1.0,

        /// Other cells begin to show an error value.
        MakesErrors "makes-errors" -2.0,
        /// Amounts that were all positive turn negative.
        TurnsNegative "turns-negative" -1.0,
        /// A check cell of the workbook's own stops passing, or is itself rewritten.
        BreaksCheckCell "breaks-check-cell" -4.0,
        MendsCheckCell "mends-check-cell" 3.0,

        /// The logarithm of how much likelier the fix makes the most telling mark than chance does.
        Match "match" 1.0,
        /// The same, summed over the other marks that it explains.
        FurtherMatches "further-matches" 0.4,
        /// It gives the user's figure only when rounded.
        Rounded "rounded" 0.0,
        /// The roots of how many failing checks it leaves, and how many passing ones it breaks.
        Leaves "leaves" -3.5,
        Breaks "breaks" -8.5,

        /// The hypothesis that the user's figure is wrong, or that the fixes meet it by chance.
        Chance "chance" -2.5,
        /// The hypothesis that the figure only looks wrong, through a format or hidden rows.
        LooksWrong "looks-wrong" 0.0,
        /// The hypothesis that a fault which we cannot write has the effect of the best fix.
        Unwritable "unwritable" -8.5,
        /// For that hypothesis: the share of the suspicion that the search never came to.
        Unsearched "unsearched" 2.0,
        /// For that hypothesis: the figure is out by a sign or a power of ten, as it would be
        /// through a slip at almost any step.
        PlainFactor "plain-factor" 1.0,
    }
}
