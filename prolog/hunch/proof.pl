:- module(hunch_proof,
          [ best_proof/4,               % +Assignment, +Goal, +Answer, -Tree
            choice_tree/4               % +Id, +Variables, +Index, -Tree
          ]).

/** <module> The most probable proof of a goal in one world

Each uncertain call that is met becomes a node, and is unfolded one clause deep, with its subgoals solved by the
translated code. That gives a finite and/or graph even where recursion has cycles, and the cheapest tree in it is the
proof. A derivation is a list of steps: node(Number), or a finished tree.
*/

:- use_module(analysis).
:- use_module(builtins).
:- use_module(choice).
:- use_module(context).
:- use_module(control, [replay_answers/6]).
:- use_module(fixed, [fixed_outcome/3]).
:- use_module(meta).
:- use_module(procedures, [predicate_call/6]).
:- use_module(worlds, [in_world/3]).
:- autoload('gabl/ctc', [lookup_first/3, plain_word/3, word_probability/4]).
:- autoload('gabl/decode', [searched/2, searched_proof/3]).
:- autoload(library(apply), [foldl/4, maplist/2]).
:- autoload(library(lists), [append/3, member/2, nth1/3]).

:- thread_local
    node/4,                             % Hash, Number, Call, Answer: the latest first
    derivation/3,                       % Number, Where, Steps
    best/4.                             % Number, Cost, Where, Steps

%!  best_proof(+Assignment, +Goal, +Answer, -Tree) is det.
%
%   Tree proves that Goal, which is `Module:Body`, has the instance Answer in the world of Assignment. Choices that
%   Assignment leaves out have their likeliest outcome.

best_proof(_, Goal, Answer, Tree) :-
    readings_expected,
    copy_term(Goal, Copy),
    searched(Copy, Search),
    !,
    searched_proof(Search, Answer, Tree).
best_proof(Assignment, Goal, Answer, Tree) :-
    Search = code(Context, [], hunch_proof:search(Context, Goal, Answer, Found)),
    call_cleanup(in_world(Assignment, Session, replay_answers(0, [Found], Search, Session, allowed, [[Proof]-_])),
                 forget_graph),
    setup_call_cleanup(trie_new(Shown),
                       ( note_choices(Shown, Proof), findall(Choice, unmentioned_revision(Assignment, Shown, Choice), Others) ),
                       trie_destroy(Shown)),
    with_children(Proof, Others, Tree).

forget_graph :-
    retractall(node(_, _, _, _)),
    retractall(derivation(_, _, _)),
    retractall(best(_, _, _, _)).

% A revision may serve the evidence, or keep an earlier clause from cutting, and then no step of the proof shows it.
unmentioned_revision(Assignment, Shown, Choice) :-
    member(outcome(Id, Variables, Index), Assignment),
    choice_tree(Id, Variables, Index, Choice),
    Choice = choice(_, _, revised(_, _)),
    \+ trie_lookup(Shown, Choice, _).

note_choices(Shown, Tree) :-
    (   ( Tree = rule(_, _, Children) ; Tree = goal(_, Children) )
    ->  maplist(note_choices(Shown), Children)
    ;   trie_update(Shown, Tree, true)
    ).

with_children(Tree, [], Tree) :- !.
with_children(choice(Outcome, P, Verdict), More, goal(Outcome, [choice(Outcome, P, Verdict)|More])).
with_children(rule(Goal, Where, Children), More, rule(Goal, Where, All)) :- append(Children, More, All).
with_children(goal(Goal, Children), More, goal(Goal, All)) :- append(Children, More, All).

:- public search/4.

search(Context, Module:Goal, Answer, Tree) :-
    forget_graph,
    arg(2, Context, Memo),
    trie_update(Memo, proving, true),
    record_derivations(0, Answer, Goal, steps(call(Goal), Module, _, Context, Steps, []), query:0, Steps),
    unfold_from(1, Context),
    findall(Number, derivation(Number, _, _), Numbers),
    sort(0, @>, Numbers, LastFirst),
    relax(LastFirst),
    (   best(0, _, _, Best)
    ->  foldl(subtrees, Best, Children, []),
        (   Children = [Only],
            arg(1, Only, Proved),
            Proved =@= Answer
        ->  Tree = Only
        ;   Tree = goal(Answer, Children)
        )
    ;   Tree = goal(Answer, [])
    ).

unfold_from(Number, Context) :-
    (   node(_, Number, Module:Call-Constraints, Answer)
    ->  functor(Call, Name, Arity),
        record_derivations(Number, Answer, Call,
                           ( maplist(call, Constraints),
                             prolog_current_choice(Cut),
                             program_clause(Module:Name/Arity, (Call :- Body), Where),
                             steps(Body, Module, Cut, Context, Steps, [])
                           ),
                           Where, Steps),
        Next is Number + 1,
        unfold_from(Next, Context)
    ;   true
    ).

:- meta_predicate record_derivations(+, +, +, 0, ?, ?).

% Once there is a derivation, the search for better ones is cut short, and ends at an error that Prolog would not meet.
record_derivations(Number, Answer, Goal, Derive, Where, Steps) :-
    Tried = tried(0),
    \+ \+ catch(( call(Derive),
                  copy_term_nat(Goal-Steps, Instance-Plain),
                  ( Instance =@= Answer -> assertz(derivation(Number, Where, Plain)) ; true ),
                  once(derivation(Number, _, _)),
                  arg(1, Tried, Count),
                  Next is Count + 1,
                  nb_setarg(1, Tried, Next),
                  Next > 1000
                ; true
                ),
                error(_, _),
                true).

steps(Goal, Module, Cut, Context) -->
    (   { Goal == true }
    ->  []
    ;   { Goal == ! }
    ->  { prolog_cut_to(Cut) }
    ;   { nonvar(Goal), Goal = Other:Inner, atom(Other) }
    ->  steps(Inner, Other, Cut, Context)
    ;   { known(Goal, Module, Known) },
        known_steps(Known, Module, Cut, Context)
    ).

known_steps(Goal, Module, Cut, Context) -->
    { readings_expected, lookup_first(Module, Goal, Reordered) },
    !,
    steps(Reordered, Module, Cut, Context).
known_steps((A, B), Module, Cut, Context) --> !,
    steps(A, Module, Cut, Context),
    steps(B, Module, Cut, Context).
known_steps((Left ; Else), Module, Cut, Context) --> !,
    (   { subsumes_term((_ -> _), Left), Left = (If -> Then) }
    ->  ( steps(call(If), Module, Cut, Context) -> steps(Then, Module, Cut, Context) ; steps(Else, Module, Cut, Context) )
    ;   { subsumes_term((_ *-> _), Left), Left = (If *-> Then) }
    ->  ( steps(call(If), Module, Cut, Context) *-> steps(Then, Module, Cut, Context) ; steps(Else, Module, Cut, Context) )
    ;   ( steps(Left, Module, Cut, Context) ; steps(Else, Module, Cut, Context) )
    ).
known_steps((If -> Then), Module, Cut, Context) --> !,
    known_steps((If -> Then ; fail), Module, Cut, Context).
known_steps((If *-> Then), Module, Cut, Context) --> !,
    known_steps((call(If), Then), Module, Cut, Context).
known_steps(call(Goal), Module, _, Context) --> !,
    { prolog_current_choice(Cut) },
    steps(Goal, Module, Cut, Context).
known_steps(sequence(Id, Inputs, Word), hunch_choice, _, Context) --> !,
    { solved(hunch_choice, sequence(Id, Inputs, Word), Context),
      choice_tree(Id, Inputs, Word, Tree)
    },
    [Tree].
known_steps(Goal, hunch_choice, _, Context) --> !,
    { solved(hunch_choice, Goal, Context),
      Goal =.. [_, Id, Variables, _],
      world_choice(Context, Id-Variables, Tree)
    },
    [Tree].
known_steps(Goal, Module, Cut, Context) -->
    { classify(Module, Goal, Class), goal_traits(Module, Goal, Traits) },
    (   { \+ memberchk(uncertain, Traits) }
    ->  { solved(Module, Goal, Context) },
        ( { Goal = (_ = _) } -> [] ; [goal(Goal, [])] )
    ;   { Class = library(_), Goal \= forall(_, _), rewrite(Goal, Simpler) }
    ->  steps(Simpler, Module, Cut, Context)
    ;   { Class = user(Home:_) ; Class = library(Home), is_unfolded(Home) }
    ->  { qualified(Module, Goal, Qualified), copy_term(Qualified, Call, Constraints),
          ( proved_before(Home, Qualified, Context) -> true ; solved(Module, Goal, Context) ),
          copy_term_nat(Qualified, Answer), node_number(Home:Call-Constraints, Answer, Number)
        },
        [node(Number)]
    ;   { choices_read(Module, Goal, Context, Choices) },
        [goal(Goal, Choices)]
    ).

solved(Module, Goal, Context) :-
    (   ground(Goal)
    ->  once(solve(place(0, query:0), Module, Goal, Context, [], _))
    ;   solve(place(0, query:0), Module, Goal, Context, [], _)
    ).

% Solving each goal of a long chain anew would take quadratic time.
proved_before(Module, Goal, Context) :-
    ground(Goal),
    functor(Goal, Name, Arity),
    predicate_call(Module:Name/Arity, Goal, env(Module, _, _, _), _, _, subgoal(_, _, Closure, _, _, _)),
    arg(2, Context, Memo),
    variant_sha1(Closure, Hash),
    trie_lookup(Memo, proved(Hash), _).

choices_read(Module, Goal, Context, Choices) :-
    arg(2, Context, Memo),
    trie_new(Log),
    trie_replace(Memo, reads, Log),
    solved(Module, Goal, Context),
    trie_replace(Memo, reads, none),
    findall(Tree, ( trie_gen(Log, Key, _), world_choice(Context, Key, Tree) ), Found),
    sort(Found, Choices).

world_choice(Context, Id-Variables0, Tree) :-
    arg(2, Context, Memo),
    copy_term_nat(Variables0, Variables),
    trie_lookup(Memo, choice(Id, Variables), Formulas),
    once(arg(Index, Formulas, 0)),
    choice_tree(Id, Variables, Index, Tree).

%!  choice_tree(+Id, +Variables, +Index, -Tree) is det.

choice_tree(Id, Variables, Index, choice(Outcome, 1.0, fixed)) :-
    fixed_outcome(Id, Variables, _),
    !,
    outcome_term(Id, Variables, Index, Outcome).
choice_tree(among(Id, Words), Inputs, Index, Tree) :-
    nth1(Index, Words, Word),
    !,
    choice_tree(Id, Inputs, Word, Tree).
choice_tree(Id, Inputs, Word, choice(Outcome, Probability, Verdict)) :-
    is_list(Word),
    !,
    word_probability(Id, Inputs, Word, Probability),
    outcome_term(Id, Inputs, Word, Outcome),
    plain_word(Id, Inputs, Seen),
    (   Seen == Word
    ->  Verdict = predicted
    ;   word_probability(Id, Inputs, Seen, Confidence),
        outcome_term(Id, Inputs, Seen, Prediction),
        Verdict = revised(Prediction, Confidence)
    ).
choice_tree(Id, Variables, Index, choice(Outcome, Probability, Verdict)) :-
    outcome_probabilities(Id, Variables, Probabilities),
    nth1(Index, Probabilities, Probability),
    outcome_term(Id, Variables, Index, Outcome),
    likeliest(Probabilities, Likeliest, Highest),
    (   Probability >= Highest
    ->  Verdict = predicted
    ;   outcome_term(Id, Variables, Likeliest, Prediction),
        Verdict = revised(Prediction, Highest)
    ).

node_number(Call, Answer, Number) :-
    variant_sha1(Call-Answer, Hash),
    (   node(Hash, Known, _, _)
    ->  Number = Known
    ;   ( once(node(_, Latest, _, _)) -> Number is Latest + 1 ; Number = 1 ),
        asserta(node(Hash, Number, Call, Answer))
    ).

% Every step costs a little, so that the cheapest tree has no cycle and shorter proofs win ties.
relax(Numbers) :-
    foldl(improve, Numbers, settled, State),
    (   State == settled
    ->  true
    ;   relax(Numbers)
    ).

improve(Number, State0, State) :-
    (   derivation(Number, Where, Steps),
        foldl(add_cost, Steps, 1.0e-6, Cost),
        \+ ( best(Number, Known, _, _), Known =< Cost + 1.0e-9 )
    ->  retractall(best(Number, _, _, _)),
        assertz(best(Number, Cost, Where, Steps)),
        improve(Number, changed, State)
    ;   State = State0
    ).

add_cost(node(Number), Cost0, Cost) :-
    best(Number, Own, _, _),
    Cost is Cost0 + Own.
add_cost(choice(_, Probability, _), Cost0, Cost) :-
    Cost is Cost0 - log(max(Probability, 1.0e-300)).
add_cost(goal(_, Choices), Cost0, Cost) :-
    foldl(add_cost, Choices, Cost0, Cost).

% The recursion of maplist/3 and its kin is left out, and so is a clause that only makes its choice.
subtrees(node(Number), Trees, Rest) :-
    !,
    once(node(_, Number, Module:_, Answer)),
    best(Number, _, Where, Steps),
    foldl(subtrees, Steps, Children, []),
    (   (   is_unfolded(Module)
        ;   Children = [choice(Outcome, _, _)],
            Outcome =@= Answer
        )
    ->  append(Children, Rest, Trees)
    ;   Trees = [rule(Answer, Where, Children)|Rest]
    ).
subtrees(Tree, [Tree|Rest], Rest).
