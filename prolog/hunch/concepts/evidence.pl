:- module(hunch_concepts_evidence,
          [ is_weighed/1,               % +Goal
            weighed_explanation/3,      % +Goal, -Probability, -Tree
            leading_evidence/2          % +Tree, -Shorter
          ]).

/** <module> The rules behind a prediction (GBPGR, equation 1)
*/

:- use_module('../core', [current_program/1]).
:- use_module('../choice', [likeliest/3, outcome_probabilities/3, outcome_term/4]).
:- use_module('../inference', [prob/2]).
:- use_module('../markov/formula').
:- use_module('../question', [refresh/0]).
:- use_module(atoms).
:- use_module(classes, [ranked_definitions/2]).
:- use_module(compile).
:- use_module(estimate).
:- autoload('../neural', [estimate_pushes/4, estimate_row/5]).
:- autoload(library(apply), [include/3]).
:- autoload(library(assoc), [get_assoc/3]).
:- autoload(library(lists), [list_to_set/2, member/2, nth0/3, nth1/3, sum_list/2]).
:- autoload(library(pairs), [group_pairs_by_key/2]).

:- meta_predicate
    rule_evidence(2, +, +, +, +, -),
    value(2, +, +, -, ?, ?).

%!  is_weighed(+Goal) is semidet.
%
%   Goal is one prediction in a program with rules for scenes, or a class that rules define for its one input.

is_weighed(Module:Goal) :-
    refresh,
    (   is_derived(Module:Goal)
    ->  ground(Goal),
        functor(Goal, _, 1),
        cached_rules(Compiled),
        get_dict(definitions, Compiled, Definitions),
        \+ \+ class_bodies(Definitions, Goal, _)
    ;   \+ \+ ( neural_goal(Module:Goal, atom(_, _, Inputs, _)), ground(Inputs) ),
        scene_rules(_)
    ).

%!  weighed_explanation(+Goal, -Probability:float, -Tree) is semidet.

weighed_explanation(Module:Goal, Probability, corrected(Goal, Probability, Verdict, Ranked)) :-
    (   is_derived(Module:Goal)
    ->  class_evidence(Module:Goal, Verdict, Evidence),
        ( scene_rules(_) -> once(scene_marginal(Module:Goal, Probability, [])) ; once(prob(Module:Goal, Probability)) )
    ;   once(scene_marginal(Module:Goal, Probability, [])),
        prediction_evidence(Module:Goal, Verdict, Evidence)
    ),
    sort(3, @>=, Evidence, Ranked).

class_evidence(Module:Goal, Verdict, Evidence) :-
    Goal =.. [Class, Input],
    ranked_definitions(Input, Ranked),
    cached_rules(Compiled),
    get_dict(definitions, Compiled, Definitions),
    findall(Each, ( member(Own, Ranked), Own = _-definition(Class, _), definition_evidence(Definitions, Input, Own, Each) ),
            Evidence),
    Evidence \== [],
    Ranked = [Best|_],
    (   ( Best = _-definition(Class, _) ; Module:Goal )
    ->  Verdict = predicted
    ;   definition_evidence(Definitions, Input, Best, evidence((_ ==> Rival), _, Probability, _, _, _)),
        Verdict = revised(Rival, Probability)
    ).

% The class is at least as true as its conditions.
definition_evidence(Definitions, Input, Lift-definition(_, Number), evidence(Rule, Where, Score, Truth, Amount, Atoms)) :-
    nth0(Number, Definitions, Definition),
    copy_term(Definition, rule(Module, _, Rule, Where)),
    Rule = (Body ==> Head),
    arg(1, Head, Input),
    Amount is log(Lift),
    rule_evidence(predicted_row, Definitions-Module, Body, Where, Amount, evidence(_, _, Score, Truth, _, Atoms)).

predicted_row(Id-Inputs, Probabilities) :-
    outcome_probabilities(Id, Inputs, Probabilities).

prediction_evidence(Goal, Verdict, Evidence) :-
    neural_goal(Goal, atom(_, Id, Inputs, Outcome)),
    outcome_index(Outcome, Index),
    outcome_probabilities(Id, Inputs, Probabilities),
    likeliest(Probabilities, Predicted, Confidence),
    (   Predicted =:= Index
    ->  Verdict = predicted
    ;   outcome_term(Id, Inputs, Predicted, Prediction),
        Verdict = revised(Prediction, Confidence)
    ),
    (   Outcome = fact(Column)
    ->  Rival = Column
    ;   Column is Index - 1,
        Rival is Predicted - 1
    ),
    with_estimate(Goal, [], Estimate, triggered(Estimate, Goal, Id-Inputs, Column-Rival, Evidence)).

outcome_index(fact(_), 1).
outcome_index(one(Column), Index) :- Index is Column + 1.
outcome_index(label(Label, Table), Index) :- once(arg(Index, Table, Label)).

triggered(estimate(Compiled, _, _, Groundings, estimate(Handle, _, _)), Module:_, Id-Inputs, Columns, Evidence) :-
    compiled{choices: Choices, rules: Rules, definitions: Definitions} :< Compiled,
    get_assoc(Id, Choices, Family-_),
    current_program(Program),
    findall((Rule-Own)-Amount,
            ( namesake(Compiled, Family-Columns, Each-(Column-Rival)),
              estimate_pushes(Program, Handle, variable(Each, Inputs, Column, Rival), Pushes),
              member(Rule-Grounding-Amount, Pushes),
              nth0(Grounding, Groundings, _-Own)
            ),
            Pairs),
    keysort(Pairs, Sorted),
    group_pairs_by_key(Sorted, ByRule),
    setup_call_cleanup(
        trie_new(Rows),
        findall(Item,
                ( member((Number-Own)-Amounts, ByRule),
                  Index is Number + 1,
                  arg(Index, Rules, rule(instance(Own, _, _), _, Shown, Where)),
                  sum_list(Amounts, Amount),
                  rule_evidence(revised_row(Compiled, Handle, Rows), Definitions-Module, Shown, Where, Amount, Item)
                ),
                Evidence),
        trie_destroy(Rows)).

% The variable itself, and each that is tied to it.
namesake(_, Variable, Variable).
namesake(Compiled, Family-(Column-Rival), Other-(OtherColumn-OtherRival)) :-
    compiled{families: Families, ties: Ties} :< Compiled,
    nth0(Family, Families, Key-_),
    (   member(tie(Key, OtherKey, From, To), Ties)
    ;   member(tie(OtherKey, Key, To, From), Ties)
    ),
    once(nth0(Other, Families, OtherKey-_)),
    once(( nth0(At, From, Column), nth0(At, To, OtherColumn) )),
    ( nth0(RivalAt, From, Rival) -> nth0(RivalAt, To, OtherRival) ; OtherRival = OtherColumn ).

% A row that only satisfied rules read was never made, and is as its network predicts it.
revised_row(Compiled, Handle, Rows, Id-Inputs, Probabilities) :-
    get_dict(choices, Compiled, Choices),
    get_assoc(Id, Choices, Family-Column),
    current_program(Program),
    (   (   trie_lookup(Rows, Family-Inputs, Row)
        ->  true
        ;   estimate_row(Program, Handle, Family, Inputs, Row),
            trie_insert(Rows, Family-Inputs, Row)
        )
    ->  ( Column =:= 0 -> Probabilities = Row ; nth0(Column, Row, Own), Probabilities = [Own] )
    ;   predicted_row(Id-Inputs, Probabilities)
    ).

rule_evidence(Row, Definitions-Module, Rule, Where, Amount, evidence(Rule, Where, Score, Truth, Amount, Atoms)) :-
    (   Rule = (Body ==> Head),
        is_derived(Module:Head)
    ->  Weighed = Body
    ;   Weighed = Rule
    ),
    unfolded(Definitions, Module, Weighed, Formula),
    value(Row, Module, Formula, Score-Truth, Repeated, []),
    list_to_set(Repeated, Atoms).

% The score is equation 1, the product over the rule's atoms, where alternatives count as one atom. The truth is
% that of Lukasiewicz.
value(Row, Module, Formula, Score-Truth) -->
    (   { Formula =.. [Connective, A, B], combined(Connective, SA-TA, SB-TB, NewScore, NewTruth) }
    ->  value(Row, Module, A, SA-TA),
        value(Row, Module, B, SB-TB),
        { Score is NewScore, Truth is NewTruth }
    ;   { Formula = (\+ A) ; Formula = not(A) }
    ->  value(Row, Module, A, S-T),
        { Score is 1 - S, Truth is 1 - T }
    ;   { neural_goal(Module:Formula, atom(_, Id, Inputs, Outcome)), outcome_index(Outcome, Index) }
    ->  { call(Row, Id-Inputs, Probabilities), nth1(Index, Probabilities, Score), Truth = Score },
        [Formula-Score]
    ;   { \+ Module:Formula -> Score = 0.0 ; Score = 1.0 },
        { Truth = Score }
    ).

combined(',', SA-TA, SB-TB, SA * SB, max(0.0, TA + TB - 1)).
combined(;, SA-TA, SB-TB, min(1.0, SA + SB), min(1.0, TA + TB)).
combined(==>, SA-TA, SB-TB, SA * SB, min(1.0, 1 - TA + TB)).
combined(<=>, SA-TA, SB-TB, SA * SB, 1 - abs(TA - TB)).

%!  leading_evidence(+Tree, -Shorter) is det.
%
%   Keeps the three best rules, and the three that move the prediction most.

leading_evidence(corrected(Goal, Probability, Verdict, Evidence), corrected(Goal, Probability, Verdict, Kept)) :-
    findall(Size-Each, ( member(Each, Evidence), arg(5, Each, Amount), Size is abs(Amount), Size >= 0.01 ), Pairs),
    sort(1, @>=, Pairs, BySize),
    include(is_leading(Evidence, BySize), Evidence, Kept).

is_leading(Evidence, BySize, Item) :-
    between(1, 3, Rank),
    ( nth1(Rank, Evidence, Each) ; nth1(Rank, BySize, _-Each) ),
    Each =@= Item,
    !.
