:- module(hunch_markov_rules,
          [ prepared_rule//4,           % +Builder, +Source, +Rule, -Prepared
            add_rule/2,                 % +Theory, +Prepared
            traced_relation//5          % +Builder, +Goal, +Instances, +Where, -Relation
          ]).

/** <module> A rule in the form that C++ grounds

A goal is evaluated only where the goals before it leave its truth to matter, as in Prolog. Those goals are its
context. The grammar rules list `traced(Goal, Rows, Formulas, Relation)` for each relation that has yet to be made,
since all uncertain goals are compiled together.
*/

:- use_module(formula).
:- use_module(messages).
:- use_module(native).
:- use_module(relations).
:- use_module(weights).
:- autoload(library(apply), [foldl/4, foldl/5, maplist/3, partition/4]).
:- autoload(library(lists), [append/3, member/2]).
:- autoload(library(occurs), [sub_term/2, sub_var/2]).

%!  prepared_rule(+Builder, +Source:integer, +Rule, -Prepared)// is det.

prepared_rule(Builder, Source, Rule0, prepared(Source, Weight, Free, Quantified, Leaves)) -->
    { copy_term(Rule0, Rule),
      Rule = rule(Module, Annotation, Formula, Where),
      disjuncts(Annotation, Formula, Sign, Nodes0, Free, Quantified),
      foldl(classified(Builder, Module, Where), Nodes0, Nodes1, Types, []),
      partition(is_table_guard, Nodes1, Tables, Nodes2),
      partition(is_guard(Types), Nodes2, Guards, Others),
      require_bound(Free, Quantified, Types-Tables-Guards, Nodes1, Formula, Where),
      append(Guards, Others, Later),
      append(Tables, Later, Nodes)
    },
    parts(Nodes, true, env(Builder, Types, Where), [], Context, Leaves),
    { weight(Rule, Sign, Context, Types, Weight) }.

% Gives each leaf its kind, and lists the types of its variables.
classified(Builder, Module, Where, Node0, Node, Types, Rest) :-
    (   Node0 = leaf(Negated, Plain)
    ->  strip_module(Module:Plain, Home, Goal),
        goal_kind(Builder, Home:Goal, Where, Kind),
        Node = leaf(Negated, Home:Goal, Kind),
        (   Kind = unknown(_, Own)
        ->  Goal =.. [_|Arguments],
            foldl(typed(Goal, Where), Arguments, Own, Types, Rest)
        ;   Types = Rest
        )
    ;   Node0 =.. [Connective, Parts0]
    ->  foldl(classified(Builder, Module, Where), Parts0, Parts, Types, Rest),
        Node =.. [Connective, Parts]
    ;   Node0 =.. [Quantifier, Variable, Inner0],
        classified(Builder, Module, Where, Inner0, Inner, Types, Rest),
        Node =.. [Quantifier, Variable, Inner]
    ).

typed(Goal, Where, Argument, Type, Types, Rest) :-
    (   var(Argument)
    ->  Types = [Argument-Type|Rest]
    ;   call(Type, Argument)
    ->  Types = Rest
    ;   Type = _:Name,
        raise(markov(mistyped(Goal, Argument, Name)), Where)
    ).

is_table_guard(leaf(true, _, table(_))).

is_guard(Types, leaf(true, Goal, Kind)) :-
    Kind \= unknown(_, _),
    \+ is_equality(Goal, Types).

is_equality(_:Goal, Types) :-
    ( Goal = (A = B) ; Goal = (A == B) ),
    forall(member(Side, [A, B]), ( ground(Side) ; var(Side), sub_var(Side, Types) )),
    !.

require_bound(Free, Quantified, Binders, Nodes, Formula, Where) :-
    (   (   member(Variable, Free),
            \+ sub_var(Variable, Binders)
        ->  true
        ;   member(Unused, Quantified),
            \+ ( sub_term(Leaf, Nodes), subsumes_term(leaf(_, _, _), Leaf), sub_var(Unused, Leaf) )
        ->  Variable = 'a quantified variable'
        )
    ->  raise(markov(untyped(Variable, Formula)), Where)
    ;   true
    ).

% The leaves whose negation is Decisive form the context of the later parts.
parts([], _, _, Context, Context, []) --> [].
parts([Node|Nodes], Decisive, Env, Context0, Context, [Part|Parts]) -->
    part(Node, Env, Context0, Part, Possible),
    { Node = leaf(Decisive, _, _), nonvar(Possible) -> append(Context0, [Possible], Context1) ; Context1 = Context0 },
    parts(Nodes, Decisive, Env, Context1, Context, Parts).

% Possible is a goal that has each instance of a leaf that can be true.
part(any(Nodes), Env, Context, any(Parts), _) --> parts(Nodes, true, Env, Context, _, Parts).
part(all(Nodes), Env, Context, all(Parts), _) --> parts(Nodes, false, Env, Context, _, Parts).
part(exists(Variable, Node), Env, Context, exists(Variable, Part), _) --> part(Node, Env, Context, Part, _).
part(forall(Variable, Node), Env, Context, forall(Variable, Part), _) --> part(Node, Env, Context, Part, _).
part(leaf(Negated, Goal, Kind), env(Builder, Types, Where), Context, Part, Possible) -->
    (   { Kind = unknown(Relation, _) ; Kind = table(Relation), Possible = Goal }
    ->  { slots(Goal, Slots), Part = atom(Negated, Slots, Relation) }
    ;   { is_equality(Goal, Types) }
    ->  { slots(Goal, Slots), Part = equal(Negated, Slots) }
    ;   { goal_instances(Goal, Context, Types, Where, Instances),
          term_variables(Goal, Variables),
          Part = atom(Negated, Variables, Relation)
        },
        (   { Kind == traced }
        ->  traced_relation(Builder, Goal, Instances, Where, Relation-Rows)
        ;   { computed_rows(Goal, Instances, Where, Arity, Rows),
              arg(1, Builder, Theory),
              theory_table(Theory, Arity, Rows, [], Relation)
            }
        ),
        { Row =.. [row|Variables], Possible = hunch_markov_rules:listed(Row, Rows, index(_)) }
    ).

:- public listed/3.

% The trie is made when a later goal first needs it.
listed(Row, Rows, Index) :-
    (   arg(1, Index, Trie),
        nonvar(Trie)
    ->  true
    ;   trie_new(Trie),
        forall(member(Each, Rows), trie_update(Trie, Each, true)),
        nb_setarg(1, Index, Trie)
    ),
    trie_gen(Trie, Row).

%!  traced_relation(+Builder, +Goal, +Instances, +Where, -Result:pair)// is det.
%
%   Result is `Relation-Rows`.

traced_relation(Builder, Goal, Instances, Where, Relation-Rows) -->
    { traced_rows(Builder, Goal, Instances, Where, Rows, Formulas) },
    [traced(Goal, Rows, Formulas, Relation)].

slots(_:Goal, Slots) :-
    Goal =.. [_|Arguments],
    maplist(slot, Arguments, Slots).

slot(Argument, Slot) :-
    ( var(Argument) -> Slot = Argument ; Slot = c(Argument) ).

weight(Rule, Sign, Context, Types, Weight) :-
    Rule = rule(_, Annotation, _, Where),
    (   annotation_weight(Annotation, Learnable, Expression, Key)
    ->  Weight = soft(Usual, Sign, Learnable, Key, Keyed),
        (   ( Learnable == true ; Key == [] )
        ->  evaluated_weight(Expression, Where, Usual),
            ( Learnable == true -> learned_weights(Rule, Keyed) ; Keyed = [] )
        ;   Usual = 0.0,
            goal_instances(Key, Context, Types, Where, Instances),
            findall(Key-Value, ( member(Key, Instances), evaluated_weight(Expression, Where, Value) ), Keyed)
        )
    ;   Weight = hard
    ).

%!  add_rule(+Theory, +Prepared) is det.

add_rule(Theory, prepared(Source, Weight, Free, Quantified, Parts)) :-
    \+ \+ ( foldl(number_slot, Free, 0, FreeCount),
            foldl(number_slot, Quantified, FreeCount, Count),
            theory_rule(Theory, Source, Weight, FreeCount, Count, Parts)
          ).

number_slot(Slot, Slot, Next) :-
    Next is Slot + 1.
