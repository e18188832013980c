:- module(hunch_markov_relations,
          [ add_unknown/6,              % +Builder, +Source, +Declaration, +Observations, +IsTarget, +Otherwise
            goal_kind/4,                % +Builder, +Goal, +Where, -Kind
            goal_instances/5,           % +Term, +Context, +Types, +Where, -Instances
            computed_rows/5,            % +Goal, +Instances, +Where, -Arity, -Rows
            traced_rows/6,              % +Builder, +Goal, +Instances, +Where, -Rows, -Formulas
            note_traits/3               % +Builder, +Goal, -Traits
          ]).

/** <module> The goals of rules, as relations that C++ can join

A builder is `builder(Theory, Memo, Session)`. The memo is a trie that has the kind of each predicate, the domain of
each type, and `volatile` if the result must not be kept. The session grounds what is uncertain. Goals are
`Module:Goal`, of these kinds:

  | unknown(Relation, Types) | declared unknown; Types are `Module:Name` |
  | table(Relation)          | facts, or pure rules over them, all of which are handed over once |
  | computed                 | any other certain goal, which is called for the instances that a rule needs |
  | traced                   | a goal that can reach a choice, whose instances become formulas |
*/

:- use_module('../analysis', [classify/3, goal_traits/3, is_traced/1, watch/1]).
:- use_module('../ground', [goal_answers/4, renew_budget/1, reporting_signals/1]).
:- use_module(declarations, [argument_type/3]).
:- use_module(messages).
:- use_module(native).
:- autoload(library(apply), [foldl/4, include/3, maplist/2, maplist/3, maplist/4]).
:- autoload(library(lists), [member/2]).
:- autoload(library(occurs), [sub_var/2]).
:- autoload(library(pairs), [pairs_keys_values/3]).
:- autoload(library(solution_sequences), [limit/2]).

%!  add_unknown(+Builder, +Source, +Declaration, +Observations:list(pair), +IsTarget, +Otherwise) is det.
%
%   Observations has `Truth-Atom`, and any other atom is as Otherwise says.

add_unknown(Builder, Source, unknown(Module, Spec, _, Where), Observations, IsTarget, Otherwise) :-
    Builder = builder(Theory, Memo, _),
    Spec =.. [Name|Arguments],
    maplist(argument_type, Arguments, Names, Exclusive),
    findall(Module:Type, member(Type, Names), Types),
    maplist(type_domain(Builder, Where), Types, Domains),
    length(Arguments, Arity),
    (   trie_lookup(Memo, kind(Module:Name/Arity), _)
    ->  raise(markov(redeclared(Name/Arity)), Where)
    ;   theory_unknown(Theory, unknown(Source, Domains, Exclusive, IsTarget, Otherwise), Observations, Relation),
        trie_insert(Memo, kind(Module:Name/Arity), unknown(Relation, Types))
    ).

type_domain(Builder, Where, Module:Type, Domain) :-
    Builder = builder(Theory, Memo, _),
    (   trie_lookup(Memo, domain(Module:Type), Domain)
    ->  true
    ;   Goal =.. [Type, Member],
        require_defined(Module:Goal, Where),
        note_traits(Builder, Module:Goal, Traits),
        \+ memberchk(uncertain, Traits),
        catch(findall(Member, Module:Goal, Members), error(instantiation_error, _), fail),
        ground(Members),
        \+ predicate_property(Module:Goal, system)
    ->  theory_domain(Theory, Members, Domain),
        trie_insert(Memo, domain(Module:Type), Domain)
    ;   raise(markov(type(Type)), Where)
    ).

require_defined(Module:Goal, Where) :-
    (   classify(Module, Goal, undefined)
    ->  functor(Goal, Name, Arity),
        (   current_predicate(Module:Name/Other)
        ->  raise(markov(arity(Name/Arity, Name/Other)), Where)
        ;   raise(markov(undefined(Name/Arity)), Where)
        )
    ;   true
    ).

%!  note_traits(+Builder, +Goal, -Traits) is det.

note_traits(builder(_, Memo, _), Module:Goal, Traits) :-
    (   is_facts(Module:Goal)
    ->  watch(Module:Goal),
        Traits = []
    ;   goal_traits(Module, Goal, Traits),
        ( memberchk(volatile, Traits) -> trie_update(Memo, volatile, true) ; true )
    ).

is_facts(Goal) :-
    predicate_property(Goal, number_of_rules(0)),
    \+ predicate_property(Goal, system),
    Goal = Module:Head,
    functor(Head, Name, Arity),
    atom_concat('\\+', Name, Negated),
    \+ current_predicate(Module:Negated/Arity).

%!  goal_kind(+Builder, +Goal, +Where, -Kind) is det.

goal_kind(Builder, Qualified, Where, Kind) :-
    Builder = builder(_, Memo, _),
    strip_module(Qualified, Module, Goal),
    functor(Goal, Name, Arity),
    (   trie_lookup(Memo, kind(Module:Name/Arity), Known)
    ->  true
    ;   require_defined(Module:Goal, Where),
        predicate_property(Module:Goal, implementation_module(Home)),
        (   trie_lookup(Memo, kind(Home:Name/Arity), Known)
        ->  true
        ;   new_kind(Builder, Module:Goal, Where, Known)
        )
    ),
    (   compound(Goal),
        arg(_, Goal, Argument),
        compound(Argument),
        \+ ground(Argument)
    ->  (   Known = unknown(_, _)
        ->  raise(markov(nested(Goal)), Where)
        ;   Known = table(_)
        ->  Kind = computed
        ;   Kind = Known
        )
    ;   Kind = Known
    ).

new_kind(Builder, Module:Goal, Where, Kind) :-
    Builder = builder(Theory, Memo, _),
    note_traits(Builder, Module:Goal, Traits),
    functor(Goal, Name, Arity),
    functor(Pattern, Name, Arity),
    (   is_traced(Traits)
    ->  Kind = traced
    ;   is_pure(Module, Pattern, []),
        located(Where, findall(Pattern, Module:Pattern, Rows)),
        ground(Rows)
    ->  theory_table(Theory, Arity, Rows, [], Relation),
        Kind = table(Relation),
        trie_insert(Memo, kind(Module:Name/Arity), Kind)
    ;   Kind = computed
    ).

% Calling such a goal with free arguments gives, in finite time, just the answers that bound ones would.
is_pure(Module, Goal, Callers) :-
    callable(Goal),
    (   ( Goal = (A, B) ; Goal = (A ; B) )
    ->  is_pure(Module, A, Callers),
        is_pure(Module, B, Callers)
    ;   Goal == true
    ->  true
    ;   classify(Module, Goal, user(Home:Name/Arity)),
        \+ memberchk(Home:Name/Arity, Callers),
        functor(Head, Name, Arity),
        \+ predicate_property(Home:Head, ssu),
        (   is_facts(Home:Head)
        ->  true
        ;   forall(clause(Home:Head, Body), is_pure(Home, Body, [Home:Name/Arity|Callers]))
        )
    ).

%!  goal_instances(+Term, +Context:list, +Types:list(pair), +Where, -Instances:list) is det.
%
%   Instances has the bindings of Term's variables that matter: those for which the goals of Context hold. Variables
%   that these leave open range over their types, which are `Variable-Type`, and those without any stay open.

goal_instances(Term, Context, Types, Where, Instances) :-
    term_variables(Term, Variables),
    include(shares_variable(Variables), Context, Goals),
    include(shares_variable(Variables), Types, Own),
    foldl(count_open(Goals), Own, []-1, _-Count),
    current_prolog_flag(hunch_network_limit, Limit),
    Most is Limit // 10,                        % Prolog takes that much more room for a tuple
    (   Count < Most,
        findall(Variables, limit(Most, ( maplist(call, Goals), maplist(of_type, Own) )), Found),
        \+ length(Found, Most)
    ->  sort(Found, Instances)
    ;   strip_module(Term, _, Culprit),
        raise(markov(too_large(Culprit, Limit)), Where)
    ).

shares_variable(Variables, Term) :-
    member(Variable, Variables),
    sub_var(Variable, Term),
    !.

count_open(Goals, Variable-Type, Seen-Count0, [Variable|Seen]-Count) :-
    (   sub_var(Variable, Goals-Seen)
    ->  Count = Count0
    ;   findall(x, call(Type, _), Members),
        length(Members, Size),
        Count is Count0 * Size
    ).

of_type(Variable-Type) :-
    (   var(Variable)
    ->  call(Type, Variable)
    ;   once(call(Type, Variable))
    ).

%!  computed_rows(+Goal, +Instances:list, +Where, -Arity:integer, -Rows:list) is det.
%
%   A row has one argument for each variable of Goal.

computed_rows(Goal, Instances, Where, Arity, Rows) :-
    term_variables(Goal, Variables),
    length(Variables, Arity),
    Row =.. [row|Variables],
    located(Where, findall(Row, ( member(Variables, Instances), ( ground(Row) -> once(Goal) ; call(Goal) ) ), Rows)),
    require_ground(Rows, Goal, Where).

%!  traced_rows(+Builder, +Goal, +Instances:list, +Where, -Rows:list, -Formulas:list) is det.

traced_rows(builder(_, _, Session), Module:Goal, Instances, Where, Rows, Formulas) :-
    term_variables(Goal, Variables),
    renew_budget(Session),
    findall(Found,
            located(Where,
                    reporting_signals(goal_answers(Session, Module:(lists:member(Variables, Instances), Goal),
                                                   Variables,
                                                   Found))),
            [Answers]),
    pairs_keys_values(Answers, Bindings, Formulas),
    require_ground(Bindings, Module:Goal, Where),
    maplist(binding_row, Bindings, Rows).

binding_row(Binding, Row) :-
    Row =.. [row|Binding].

require_ground(Rows, _:Goal, Where) :-
    (   ground(Rows)
    ->  true
    ;   raise(markov(unbound(Goal)), Where)
    ).
