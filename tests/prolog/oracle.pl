:- module(oracle, [check_programs/2]).

% Checks hunch against the meaning itself: ordinary Prolog, run once in every world of a random program.

:- use_module(library(hunch)).
:- use_module(library(clpfd), []).
:- use_module(generator).
:- use_module(support).

:- dynamic current/2.

% Prints each program that disagrees, and fails if there is one.
check_programs(First, Last) :-
    style_check(-singleton),
    findall(Seed, ( between(First, Last, Seed), \+ agrees(Seed) ), []).

agrees(Seed) :-
    random_program(Seed, Program),
    annotated_text(Program, Text),
    Program = program(_, _, Query, _),
    worlds(Program, Worlds),
    catch(( with_program(Text, Module, first_problem(Module, Program, Worlds, Problem)) -> true ; Problem = failed ),
          Ball,
          Problem = Ball),
    (   Problem == none
    ->  true
    ;   format(user_error, '~n% Seed ~d, ~q: ~q~n~s~n', [Seed, Query, Problem, Text]),
        fail
    ).

clauses_text(Clauses, Text) :-
    with_output_to(string(Text),
                   forall(member(Clause, Clauses),
                          \+ \+ ( numbervars(Clause, 0, _), print(Clause), write(' .\n') ))).

annotated_text(program(Choices, Clauses, _, Evidence), Text) :-
    findall((Heads :- Body),
            ( member(choice(Alternatives, Body), Choices),
              maplist([P-Head, t(P)::Head]>>true, Alternatives, Annotated),
              semicolon_list(Heads, Annotated)
            ),
            Declared),
    append([Declared, Clauses, [evidence(Evidence)]], All),
    clauses_text(All, Text).

% Worlds has world(Weight, Outcomes, Answers) for each world that agrees with the evidence.
worlds(program(Choices, Clauses, Query, Evidence), Worlds) :-
    findall((Head :- Body, oracle:current(Number, Index)),
            ( nth1(Number, Choices, choice(Alternatives, Body)), nth1(Index, Alternatives, _-Head) ),
            Facts),
    append([[(:- table(path/2))], Facts, Clauses], All),
    clauses_text(All, Text),
    with_program(Text, Module,
                 findall(world(Weight, Outcomes, Answers),
                         ( foldl(outcome, Choices, Outcomes, 1, Weight),
                           retractall(current(_, _)),
                           forall(nth1(Number, Outcomes, Index), assertz(current(Number, Index))),
                           abolish_all_tables,
                           once(Module:Evidence),
                           findall(Query, Module:Query, Found),
                           sort(Found, Answers)
                         ),
                         Worlds)).

outcome(choice(Alternatives, _), Index, Weight0, Weight) :-
    (   nth1(Index, Alternatives, P-_)
    ;   Index = none,
        pairs_keys(Alternatives, Ps),
        sum_list(Ps, Sum),
        P is 1 - Sum,
        P > 1.0e-9
    ),
    Weight is Weight0 * P.

first_problem(Module, Program, Worlds, Problem) :-
    Program = program(_, _, Query, _),
    (   Worlds == []
    ->  catch(( prob(Module:Query, _), Problem = no_error ), error(impossible_evidence, _), Problem = none)
    ;   problem(Module, Program, Worlds, Found)
    ->  Problem = Found
    ;   Problem = none
    ).

weight(Worlds, Outcomes, Answers, Condition, Total) :-
    aggregate_all(sum(Weight), ( member(world(Weight, Outcomes, Answers), Worlds), once(Condition) ), Total).

distribution(Worlds, Query, Expected) :-
    weight(Worlds, _, _, true, All),
    findall(Answer, ( member(world(_, _, Answers), Worlds), member(Answer, Answers) ; ground(Query), Answer = Query ), Every),
    sort(Every, Distinct),
    findall(Answer-P, ( member(Answer, Distinct), weight(Worlds, _, As, memberchk(Answer, As), W), P is W / All ), Expected).

% Choices are independent, so to fix some is to keep the worlds that have those outcomes.
problem(Module, program(Choices, _, Query, _), Worlds, what_if(Fixed, Found, Expected)) :-
    random_member(world(_, Outcomes, _), Worlds),
    findall(Term, ( nth1(Number, Outcomes, Index), maybe(0.4), outcome_name(Choices, Number, Index, Term) ), Fixed),
    same_length(Choices, Pattern),
    maplist(assign(Choices, Pattern), Fixed),
    include(subsumes_term(world(_, Pattern, _)), Worlds, Kept),
    distribution(Kept, Query, Expected),
    findall(Query-P, what_if(Fixed, prob(Module:Query, P)), Found),
    \+ same_distribution(Found, Expected).
problem(Module, program(_, _, Query, _), Worlds, probabilities(Found, Expected)) :-
    distribution(Worlds, Query, Expected),
    findall(Query-P, prob(Module:Query, P), Found),
    \+ ( same_distribution(Found, Expected), sort(2, @>=, Found, Found) ).
problem(Module, program(Choices, _, Query, _), Worlds, why_not(Query, Changes)) :-
    maplist([Choice, Index]>>aggregate_all(max(P, I), outcome(Choice, I, 1, P), max(_, Index)), Choices, Predicted),
    findall(Count-Surprise,
            ( member(world(Weight, Outcomes, [_|_]), Worlds),
              aggregate_all(count, ( nth1(Number, Outcomes, Index), \+ nth1(Number, Predicted, Index) ), Count),
              Surprise is -log(Weight)
            ),
            Costs),
    (   why_not(Module:Query, Changes)
    ->  \+ ( min_member(Fewest-Least, Costs),
             length(Changes, Fewest),
             same_length(Choices, Changed),
             maplist(changed(Choices, Predicted, Changed), Changes),
             maplist([Usual, Own]>>ignore(Own = Usual), Predicted, Changed),
             memberchk(world(Found, Changed, Answers), Worlds),
             memberchk(Query, Answers),
             near(Found, exp(-Least))
           )
    ;   Costs \== []
    ).
problem(Module, program(Choices, _, Query, _), Worlds, best_assignment(Query, Terms)) :-
    once(abduce(Module:Query, Terms, P)),
    length(Choices, Count),
    length(Pattern, Count),
    maplist(assign(Choices, Pattern), Terms),
    weight(Worlds, _, _, true, All),
    aggregate_all(max(Weight), member(world(Weight, _, [_|_]), Worlds), Best),
    \+ ( forall(member(world(_, Pattern, Answers), Worlds), memberchk(Query, Answers)),
         weight(Worlds, Pattern, _, true, Matching),
         near(P, Matching / All),
         member(world(Weight, Pattern, _), Worlds),
         near(Weight, Best)
       ).
problem(Module, program(_, _, Query, _), Worlds, no_proof) :-
    memberchk(world(_, _, [_|_]), Worlds),
    \+ ( why(Module:Query, Tree), ( Tree = goal(_, []) -> prob(Module:Query, 1.0) ; true ) ).
% The gradient of a choice's logits is its prior minus its posterior, and one step of EM makes the posterior visible.
problem(Module, program(_, _, Query, true), Worlds, posterior(Head, Found, Expected)) :-
    weight(Worlds, _, [_|_], true, Holds),
    Holds > 0,
    catch(train(Module:Query, true, [epochs(1), progress(false)]), error(hunch_error(_), _), near(Holds, 1)),
    member(Head-Outcomes, [a-[1|_], c(0)-[_, _, 1|_], c(2)-[_, _, 3|_]]),
    weight(Worlds, Outcomes, [_|_], true, Joint),
    Expected is Joint / Holds,
    prob(Module:Head, Found),
    \+ near(Found, Expected).

changed(Choices, Predicted, Changed, change(Old, _, New, _)) :-
    assign(Choices, Predicted, Old),
    assign(Choices, Changed, New).

assign(Choices, Pattern, Term) :-
    outcome_name(Choices, Number, Index, Term),
    !,
    nth1(Number, Pattern, Index).

outcome_name(Choices, Number, Index, Term) :-
    nth1(Number, Choices, choice(Alternatives, Body)),
    pairs_values(Alternatives, Heads),
    (   Index = none,
        semicolon_list(Head, Heads),
        Term = (\+ Clause)
    ;   Index \== none,
        nth1(Index, Heads, Head),
        Clause = Term
    ),
    ( Body == true -> Clause = Head ; Clause = (Head :- Body) ).
