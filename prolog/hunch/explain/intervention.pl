:- module(hunch_intervention,
          [ intervene/2                 % +Fixed, :Goal
          ]).

/** <module> Running a goal with some choices fixed
*/

:- use_module('../fixed', [fixed_choices/1]).
:- use_module('../model', [model_changed/0]).
:- use_module(outcomes, [leading_head/2, named_outcome/2]).
:- autoload(library(apply), [maplist/3, partition/4]).
:- autoload(library(assoc), [ord_list_to_assoc/2]).
:- autoload(library(error), [must_be/2]).
:- autoload(library(lists), [append/2, member/2, nextto/3]).

:- meta_predicate intervene(+, 0).

%!  intervene(+Fixed, :Goal) is nondet.
%
%   Does the work of what_if/2. Tables and solved networks are dropped whenever control enters or leaves Goal.

intervene(Fixed, Goal) :-
    fixed_choices(Outer),
    fixing(Fixed, Outer, Inner),
    b_setval(hunch_fixed, Inner),
    setup_call_cleanup(model_changed, Goal, ( Done = true, model_changed )),
    b_setval(hunch_fixed, Outer),
    (   Done == true
    ->  true
    ;   ( model_changed ; model_changed, fail )
    ).

fixing(Fixed, Outer, fixed(Table, Open, Outer)) :-
    (   subsumes_term([_|_], Fixed)
    ->  must_be(list, Fixed),
        Terms = Fixed
    ;   Fixed == []
    ->  Terms = []
    ;   Terms = [Fixed]
    ),
    maplist(settings, Terms, Lists),
    append(Lists, Unsorted),
    sort(Unsorted, Settings),
    partition(is_ground_setting, Settings, Ground, Others),
    forall(( nextto(One, Other, Ground) ; member(One, Others), member(Other, Settings) ), agree(One, Other)),
    maplist(setting_pair, Ground, Repeated),
    sort(Repeated, Pairs),
    ord_list_to_assoc(Pairs, Table),
    maplist(setting_pair, Others, Open).

% A setting is `setting(Id-Variables, Index, Term)`.
settings(Given, Settings) :-
    must_be(callable, Given),
    copy_term_nat(Given, Copy),
    (   named_settings(Copy, Settings)
    ->  true
    ;   Copy = change(_, _, Outcome, _),
        named_settings(Outcome, Settings)
    ->  true
    ;   throw(error(no_such_outcome(Given), _))
    ).

named_settings(Term, Settings) :-
    \+ ( leading_head(Term, Head), \+ ground(Head) ),
    findall(setting(Id-Variables, Index, Term), named_outcome(Term, outcome(Id, Variables, Index)), Settings),
    Settings \== [].

is_ground_setting(setting(Choice, _, _)) :-
    ground(Choice).

setting_pair(setting(Choice, Index, _), Choice-Index).

agree(setting(Choice, Index, Term), setting(Rival, Other, RivalTerm)) :-
    (   Index \== Other,
        \+ Choice \= Rival
    ->  throw(error(rival_outcomes(Term, RivalTerm), _))
    ;   true
    ).

:- multifile prolog:error_message//1.

prolog:error_message(no_such_outcome(Term)) -->
    [ '~p is no outcome of a choice.'-[Term], nl,
      'Write a ground head, \\+ Heads for none of them, or (Head :- Body) for a rule, as abduce/3 does.'
    ].
prolog:error_message(rival_outcomes(One, Other)) -->
    [ '~p and ~p are outcomes of one choice, so only one of them can be fixed'-[One, Other] ].
