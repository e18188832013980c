:- module(hunch_procedures,
          [ predicate_call/6,           % +Predicate, +Goal, +Env, ?In, ?Out, -Translated
            label_lookup/4,             % +Id, ?Label, ?Index, -Lookup
            owner/2,                    % +Owner, -Predicate
            translation_interrupted/0,
            forget_translations/0
          ]).

/** <module> The translations of whole predicates

A traced predicate gets a number, its _owner_, and for each thread a translation in the module `hunch_translated`, with
three more arguments. The user's clauses stay as they are.
*/

:- use_module(analysis).
:- use_module(builtins, [add_arguments/3]).
:- use_module(cuts).
:- use_module(meta, [qualified/3]).
:- autoload(markov, [is_unknown/1]).
:- autoload(translate, [beside/3, branch/5, condition/6, replay/6]).
:- autoload(library(lists), [append/3, member/2]).

:- hunch_translated:use_module([context, control, leaves, meta, tabling, totals]).
:- set_module(hunch_translated:base(system)).

:- thread_local
    translation/5,                      % Name, Arity, Module, Owner, Policy: the latest first
    unfinished/1,                       % Owner
    generated/2.                        % Name, Arity

%!  owner(+Owner:integer, -Predicate) is semidet.

owner(Owner, Module:Name/Arity) :-
    translation(Name, Arity, Module, Owner, _),
    !.

%!  translation_interrupted is semidet.
%
%   An exception, such as a time limit, has left a predicate without some of its clauses.

translation_interrupted :-
    unfinished(_),
    !.

%!  forget_translations is det.

forget_translations :-
    forall(retract(generated(Name, Arity)),
           ( functor(Head, Name, Arity), retractall(hunch_translated:Head) )),
    retractall(translation(_, _, _, _, _)),
    retractall(unfinished(_)).

%!  label_lookup(+Id, ?Label, ?Index, -Lookup) is det.
%
%   Lookup relates the labels of a neural predicate to their numbers, with indexing.

label_lookup(Id, Label, Index, Lookup) :-
    atom_concat(labels_, Id, Name),
    Lookup =.. [Name, Label, Index],
    (   generated(Name, 2)
    ->  true
    ;   once(hunch_choice:declared(Id, _, labels(_, Labels, _, _), _)),
        generate(Name, 2),
        forall(arg(Number, Labels, Each), ( Fact =.. [Name, Each, Number], store(Fact) ))
    ).

%!  predicate_call(+Predicate, +Goal, +Env, ?In, ?Out, -Translated) is det.
%
%   Translates Predicate too, unless that has been done.

predicate_call(Predicate, Goal0, env(Module, _, _, Context), In, Out, Translated) :-
    qualified(Module, Goal0, Goal),
    translated_predicate(Predicate, Owner, Policy),
    Goal =.. [_|Arguments],
    closure(Owner, entry, Arguments, Closure),
    (   Policy == inline
    ->  add_arguments(Closure, [Context, In, Out], Translated)
    ;   Translated = subgoal(Policy, Owner, Closure, Context, In, Out)
    ).

closure(Owner, Part, Arguments, Closure) :-
    atomic_list_concat([Part, Owner], '_', Name),
    Closure =.. [Name|Arguments].

translated_predicate(Module:Name/Arity, Owner, Policy) :-
    (   translation(Name, Arity, Module, Owner, Policy)
    ->  true
    ;   Predicate = Module:Name/Arity,
        findall(Clause-Where, grounding_clause(Predicate, Clause, Where), Clauses),
        policy(Predicate, Clauses, Policy),
        ( once(translation(_, _, _, Latest, _)) -> Owner is Latest + 1 ; Owner = 1 ),
        assertz(unfinished(Owner)),
        asserta(translation(Name, Arity, Module, Owner, Policy)),
        translate_predicate(Predicate, Owner, Clauses),
        retractall(unfinished(Owner))
    ).

policy(Module:Name/Arity, Clauses, Policy) :-
    functor(Head, Name, Arity),
    predicate_traits(Module:Name/Arity, Traits),
    (   (   predicate_property(Module:Head, tabled),
            \+ is_moded(Module:Head)
        ;   Clauses = [_, _|_],
            is_unknown(Module:Head)             % an atom that a fact observes is still one atom
        )
    ->  Policy = declared
    ;   memberchk(effect, Traits)
    ->  Policy = effect
    ;   ( may_loop(Module:Name/Arity) ; memberchk(unknown, Traits) )
    ->  Policy = loops
    ;   \+ negative_goal(Module:Head, _),
        forall(member((_ :- Body)-_, Clauses), only_chooses(Module, Body))
    ->  Policy = inline                         % a table would cost more than it saves
    ;   Policy = ends
    ).

is_moded(Module:Head) :-
    current_predicate(Module:'$table_mode'/3),
    \+ \+ ( Module:'$table_mode'(Head, Variant, _), Variant \== Head ).

only_chooses(Module, Body) :-
    (   ( Body == true ; subsumes_term(hunch_choice:_, Body) )
    ->  true
    ;   subsumes_term((_, _), Body),
        Body = (First, Rest),
        goal_traits(Module, First, Traits),
        \+ is_traced(Traits),
        only_chooses(Module, Rest)
    ).

% `entry_N` is what callers see. Where it has work of its own to do, the clauses are `clauses_N`, which take the cuts.
translate_predicate(Module:Name/Arity, Owner, Clauses) :-
    functor(Head, Name, Arity),
    Head =.. [_|Arguments],
    predicate_traits(Module:Name/Arity, Traits),
    findall(Shape, ( member((_ :- Body)-_, Clauses), cut_shape(Module, Body, Shape), Shape \== harmless ), Shapes),
    ( Clauses = [_-Where|_] -> true ; Where = unknown:0 ),
    Env = env(Module, place(Owner, Where), Head, Context),
    generated_head(Owner, entry, Arguments, [Context, In, Out], Entry),
    (   mentions_rows(Clauses)
    ->  store((Entry :- row_free(Context, '$slot'(0)), fail))
    ;   true
    ),
    (   is_moded(Module:Head)
    ->  Call = ( unrepeatable(Inner), moded_table(Module:Head, Inner) ),
        replay(Head, code(Inner, _, Call), Env, In, Out, Replayed),
        store((Entry :- Replayed))
    ;   Shapes == [],
        \+ memberchk(stateful, Traits),
        \+ negative_goal(Module:Head, _)
    ->  forall(member(Clause, Clauses), translate_clause(Clause, Module, Owner, entry))
    ;   generated_head(Owner, clauses, [Cuts|Arguments], [Inner, Start, End], Call),
        Positive0 = ( duplicate_term(cuts([]), Cuts), Call ),
        (   ( memberchk(tangled, Shapes) ; memberchk(stateful, Traits) )
        ->  Start = [],
            replay(Head, code(Inner, End, Positive0), Env, In, Middle, Positive)
        ;   Inner-Start-End = Context-In-Middle,
            Positive = Positive0
        ),
        ( negative_goal(Module:Head, Negative) -> Guard = (\+ Negative) ; Guard = true ),
        branch(Guard, Env, Middle, Out, Last),
        store((Entry :- Positive, Last)),
        forall(member(Clause, Clauses), translate_clause(Clause, Module, Owner, clauses))
    ).

translate_clause((Head :- Body)-Where, Module, Owner, Part) :-
    Env = env(Module, place(Owner, Where), Head, Context),
    Head =.. [_|Arguments],
    (   Part == entry
    ->  generated_head(Owner, entry, Arguments, [Context, In, Out], Stored),
        branch(Body, Env, In, Out, Translated)
    ;   generated_head(Owner, clauses, [Cuts|Arguments], [Context, In, Out], Stored),
        Translated = ( uncut(Cuts, In, Start), Rest ),
        cut_shape(Module, Body, Shape),
        clause_body(Shape, Body, Cuts, Env, Start, Out, Rest)
    ),
    store((Stored :- Translated)).

clause_body(split(Before, After), _, Cuts, Env, In, Out, (Commit, Rest)) :-
    !,
    beside(After, Env, EnvBefore),
    beside(Before, Env, EnvAfter),
    (   condition(Before, EnvBefore, In, Branch, Formula, Test)
    ->  arg(4, Env, Context),
        Commit = ( Test, Branch == then,
                   ( Formula == 0 -> ! ; note_cut(Cuts, Formula) ),
                   assume(Formula, Context, In, Middle)
                 )
    ;   branch((Before, !), EnvBefore, In, Middle, Commit)
    ),
    branch(call(After), EnvAfter, Middle, Out, Rest).
clause_body(_, Body, _, Env, In, Out, Translated) :-
    branch(Body, Env, In, Out, Translated).

generated_head(Owner, Part, Arguments, Extra, Head) :-
    append(Arguments, Extra, All),
    closure(Owner, Part, All, Head),
    functor(Head, Name, Arity),
    (   generated(Name, Arity)
    ->  true
    ;   generate(Name, Arity)
    ).

generate(Name, Arity) :-
    thread_local(hunch_translated:Name/Arity),
    assertz(generated(Name, Arity)).

% The optimiser rejects arithmetic that can only raise an error, which must instead be raised if it is reached.
store(Clause) :-
    current_prolog_flag(optimise, Old),
    (   setup_call_cleanup(set_prolog_flag(optimise, true),
                           catch(assertz(hunch_translated:Clause), error(_, _), fail),
                           set_prolog_flag(optimise, Old))
    ->  true
    ;   assertz(hunch_translated:Clause)
    ).
