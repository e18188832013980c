:- module(hunch_fixed,
          [ fixed_choices/1,            % -Fixed
            fixed_outcome/3,            % +Id, +Variables, -Index
            fixed_spec/4,               % +Id, +Variables, -Spec, -Where
            fixed_observation/3         % +Module, -Atom, -Truth
          ]).

/** <module> The choices that what_if/2 has fixed

While its goal runs, the backtrackable global variable `hunch_fixed` holds `fixed(Table, Open, Outer)`. Table maps
`Id-Variables` to an outcome. Open has the pairs whose variables are not ground, and Outer is what an enclosing
what_if/2 fixed, or `none`.
*/

:- autoload(library(assoc), [gen_assoc/3, get_assoc/3]).
:- autoload(library(lists), [member/2]).

%!  fixed_choices(-Fixed) is det.

fixed_choices(Fixed) :-
    (   nb_current(hunch_fixed, Current),
        compound(Current)
    ->  Fixed = Current
    ;   Fixed = none
    ).

%!  fixed_outcome(+Id, +Variables, -Index) is semidet.

fixed_outcome(Id, Variables, Index) :-
    nb_current(hunch_fixed, Fixed),
    outcome_in(Fixed, Id-Variables, Index).

outcome_in(fixed(Table, Open, Outer), Choice, Index) :-
    (   (   get_assoc(Choice, Table, Found)
        ;   member(Pattern-Found, Open),
            subsumes_term(Pattern, Choice)
        )
    ->  Index = Found
    ;   outcome_in(Outer, Choice, Index)
    ).

%!  fixed_spec(+Id, +Variables, -Spec, -Where) is semidet.
%
%   Spec gives the fixed outcome the probability 1, so that the choice takes no part in a circuit.

fixed_spec(Id, Variables, alternatives(fixed, Alternatives, true), Where) :-
    fixed_outcome(Id, Variables, Index),
    integer(Index),
    once(hunch_choice:declared(Id, _, Spec, Where)),
    head_count(Spec, Count),
    findall(P-head(Each), ( between(1, Count, Each), ( Each =:= Index -> P = 1 ; P = 0 ) ), Alternatives).

head_count(labels(head(_, Count, _, _), _, _, _), Count).
head_count(neural_fact(_, _), 1).
head_count(alternatives(_, Alternatives, _), Count) :- length(Alternatives, Count).

%!  fixed_observation(+Module, -Atom, -Truth:boolean) is nondet.
%
%   Weighted rules have no direction, so to fix an unknown atom is to observe it.

fixed_observation(Module, Atom, Truth) :-
    fixed_choices(Fixed),
    choice_in(Fixed, Id-Variables),
    once(hunch_choice:declared(Id, Variables, Spec, _)),
    Spec = alternatives(unknown(Home), [_-Atom], _),
    predicate_property(Module:Atom, implementation_module(Home)),
    ( fixed_outcome(Id, Variables, 1) -> Truth = true ; Truth = false ).

choice_in(fixed(Table, _, Outer), Choice) :-
    ( gen_assoc(Choice, Table, _) ; choice_in(Outer, Choice) ).
