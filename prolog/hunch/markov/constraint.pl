:- module(hunch_markov_constraint,
          [ constraint_goal/3,          % +Module, +Use, -Goal
            weighted_goal/3             % +Tag, +Clauses, -Goal
          ]).

/** <module> Weighted rules as evidence, for prob/2 and its kin

Each soft ground clause gets a coin that comes up heads with the odds `exp(Weight)`, and the evidence says that the
coin agrees with the clause. The world fixes the coins, so no world is counted twice.
*/

:- use_module('../core', [release/1]).
:- use_module('../markov', [markov_declarations/2]).
:- use_module(declarations, [argument_type/3]).
:- use_module(formula, [op(_, _, _)]).
:- use_module(native).
:- use_module(theory).
:- autoload(library(apply), [foldl/4, foldl/6, maplist/3, maplist/4]).
:- autoload(library(assoc), [get_assoc/3, list_to_assoc/2]).
:- autoload(library(lists), [append/3, member/2]).
:- autoload(library(pairs), [transpose_pairs/2]).
:- autoload(library(prolog_code), [comma_list/2, semicolon_list/2]).

:- multifile hunch_choice:declared/4.

hunch_choice:declared(rule_coin, [Coin, Heads, Tails],
                      alternatives(fixed, [Heads-heads(Coin), Tails-tails(Coin)], true),
                      rules:0).

%!  constraint_goal(+Module, +Use:oneof([inference, training]), -Goal) is det.

constraint_goal(Module, Use, Goal) :-
    markov_declarations(Use, Declared),
    ( Declared == [] -> Goal = true ; network_goal(Module, Declared, Goal) ).

network_goal(Module, Declared, Goal) :-
    foldl(without_exclusion, Declared, Declarations, []),
    program_world(Module, Declarations, World, _),
    build_theory(World, [opaque(Opaque)], built(Theory, Relations, _)),
    ground_clauses(Declarations, Theory, Clauses),
    findall((Home:Atom)-Literal,
            ( member((Home:Pattern)-Relation, Relations),
              theory_atoms(Theory, Relation, Pattern, Atoms),
              member(Atom-Literal, Atoms)
            ),
            Pairs, Opaque),
    release(Theory),
    transpose_pairs(Pairs, ByLiteral),
    list_to_assoc(ByLiteral, Goals),
    maplist(clause_goal(Goals), Clauses, Weighted),
    weighted_goal(network, Weighted, Goal).

%!  weighted_goal(+Tag:atom, +Clauses:list(pair), -Goal) is det.
%
%   Clauses has `Weight-Goal`, where Weight may be `hard`. Tag keeps their coins apart from those of other calls.

weighted_goal(Tag, Clauses, Goal) :-
    foldl(agreements(Tag), Clauses, 1-Conjuncts, _-[true]),
    comma_list(Goal, Conjuncts).

% These clauses go through Prolog's grounder, which takes a hundred times the room.
ground_clauses(Declarations, Theory, Clauses) :-
    current_prolog_flag(hunch_network_limit, Limit),
    Smaller is Limit // 100,
    setup_call_cleanup(set_prolog_flag(hunch_network_limit, Smaller),
                       blaming(Declarations, theory_clauses(Theory, Smaller, Clauses)),
                       set_prolog_flag(hunch_network_limit, Limit)).

% Each unknown atom is a coin of its own here, so hard rules must say that exactly one is true.
without_exclusion(unknown(Module, Spec, Id, Where), [unknown(Module, Plain, Id, Where)|Rules], Rest) :-
    Spec =.. [Name|Arguments],
    memberchk(one(_), Arguments),
    !,
    maplist(argument_type, Arguments, Types, Flags),
    Plain =.. [Name|Types],
    foldl(rival_argument, Flags, Own, Rival, Pairs, []),
    Atom =.. [Name|Own],
    Other =.. [Name|Rival],
    maplist(arg(1), Pairs, Exclusive),
    comma_list(Same, Pairs),
    Rules = [rule(Module, hard, exists(Exclusive, Atom), Where),
             rule(Module, hard, (Atom, Other ==> Same), Where)|Rest].
without_exclusion(Declaration, [Declaration|Rest], Rest).

rival_argument(false, Same, Same, Pairs, Pairs).
rival_argument(true, Own, Rival, [Own = Rival|Pairs], Pairs).

clause_goal(Goals, Weight-Literals, Weight-Clause) :-
    maplist(literal_goal(Goals), Literals, Disjuncts),
    semicolon_list(Clause, Disjuncts).

agreements(Tag, Weight-Clause, Number-Conjuncts, Next-Rest) :-
    (   Weight == hard
    ->  Next = Number,
        Conjuncts = [\+ \+ Clause|Rest]
    ;   Count is max(1, ceiling(abs(Weight) / 600)),        % or else the odds would underflow
        Next is Number + Count,
        Last is Next - 1,
        Unlikely is 1 / (1 + exp(abs(Weight) / Count)),
        Likely is 1 - Unlikely,
        ( Weight > 0 -> Odds = [Likely, Unlikely] ; Odds = [Unlikely, Likely] ),
        findall(Conjunct, ( between(Number, Last, Coin), agreement(Clause, [Tag-Coin|Odds], Conjunct) ), Own),
        append(Own, Rest, Conjuncts)
    ).

literal_goal(Goals, Literal, Goal) :-
    Positive is Literal /\ \ 1,
    get_assoc(Positive, Goals, Atom),
    ( Literal =:= Positive -> Goal = Atom ; Goal = (\+ Atom) ).

agreement(Clause, Coin, \+ \+ ( Clause, hunch_choice:outcome(rule_coin, Coin, 1)
                              ; \+ Clause, hunch_choice:outcome(rule_coin, Coin, 2)
                              )).
