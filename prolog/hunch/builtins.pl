:- module(hunch_builtins,
          [ builtin_traits/3,           % +Module, +Goal, -Traits
            sealed/2,                   % +Module, +Goal
            is_unfolded/1,              % ?Module
            rewrite/2,                  % +Goal, -Rewritten
            add_arguments/3,            % +Closure, +Arguments, -Goal
            lambda/3                    % +Goal, -Lambda, -Arguments
          ]).

/** <module> What grounding knows about the predicates of the system and its libraries

The traits are explained in analysis.pl.
*/

:- autoload(library(lists), [append/3]).

%!  builtin_traits(+Module, +Goal, -Traits:list(atom)) is det.
%
%   Module defines Goal. A predicate that is not listed is taken to be pure, and to look inside its arguments.

builtin_traits(Module, Goal, Traits) :-
    functor(Goal, Name, _),
    (   has_effect(Name, Goal)
    ->  Traits = [effect]
    ;   is_stateful(Module, Name)
    ->  Traits = [stateful, inspects]
    ;   (   Module == hunch_declarations        % a row never changes
        ;   Name == pure_host_call
        )
    ->  Traits = [inspects]
    ;   ( is_volatile(Module, Name, Goal) ; sealed(Module, Goal) )
    ->  Traits = [volatile]
    ;   is_parametric(Module, Name)
    ->  Traits = []
    ;   Traits = [inspects]
    ).

%!  sealed(+Module, +Goal) is semidet.
%
%   Goal runs its goal arguments in a setting of their own, which grounding leaves alone.

sealed(Module, Goal) :-
    (   sub_atom(Module, 0, _, _, hunch_)
    ->  true
    ;   functor(Goal, Name, _),
        memberchk(Name, [with_output_to, freeze, when, snapshot])
    ).

%!  is_unfolded(?Module) is nondet.
%
%   Given an uncertain closure, the predicates of this library are translated like the user's own.

is_unfolded(apply).
is_unfolded(dcg_high_order).

has_effect(format, Goal) :-
    !,
    \+ ( Goal = format(Sink, _, _), compound(Sink) ).
has_effect(Name, _) :-
    memberchk(Name, [ assert, asserta, assertz, retract, retractall, abolish, assert_annotated, recorda, recordz,
                      erase, flag, set_flag, gensym, nb_setval, nb_linkval, nb_delete, set_prolog_flag, op,
                      set_random, write, writeln, writeq, print, write_term, write_canonical, writef, portray_clause,
                      listing, nl, tab, put_char, put_code, put_byte, ansi_format, print_message, read, read_term,
                      get_char, get_code, get_byte, read_line_to_string, read_line_to_codes, open, close, see, seen,
                      tell, told, set_input, set_output, delete_file, rename_file, make_directory, shell,
                      process_create, consult, ensure_loaded, load_files, use_module, halt, thread_create,
                      thread_send_message, thread_get_message, trie_insert, trie_update, trie_delete,
                      train, save_explanation, load_model, save_model, dataset, network, ground_kb
                    ]).

is_stateful(Module, Name) :-
    (   memberchk(Name, [b_setval, setarg, nb_setarg, nb_linkarg, b_set_dict, nb_set_dict])
    ->  true
    ;   memberchk(Module, [nb_set, nb_rbtrees, hashtable])
    ).

is_volatile(Module, Name, Goal) :-
    (   memberchk(Name, [is, =:=, =\=, <, >, =<, >=])
    ->  draws_on_state(Goal)
    ;   Module == random
    ->  true
    ;   memberchk(Name, [ b_getval, nb_getval, nb_current, get_flag, recorded, current_prolog_flag, getenv, get_time,
                          statistics, clause, rule, current_predicate, predicate_property, current_op, trie_lookup,
                          trie_gen, exists_file, exists_directory, directory_files, expand_file_name, size_file,
                          time_file, read_file_to_terms, read_file_to_string, read_file_to_codes, csv_read_file,
                          phrase_from_file, thread_self
                        ])
    ).

draws_on_state(Expression) :-
    callable(Expression),
    (   functor(Expression, Name, _, _),
        memberchk(Name, [random, random_float, cputime, realtime])
    ->  true
    ;   compound(Expression),
        arg(_, Expression, Argument),
        draws_on_state(Argument)
    ->  true
    ).

% These treat all rows alike: they can tell whether two rows are the same, and nothing else about them.
is_parametric(Module, Name) :-
    (   memberchk(Module, [lists, apply, clpfd, dif])
    ->  \+ memberchk(Name, [max_member, min_member])
    ;   memberchk(Name, [ true, fail, false, !, =, \=, ==, \==, var, nonvar, atom, number, integer, float, atomic,
                          compound, callable, string, is_list, ground, is, =:=, =\=, <, >, =<, >=, between, succ,
                          plus, divmod, length, memberchk, findall, catch, throw, subsumes_term, copy_term,
                          pairs_keys_values, pairs_keys, pairs_values
                        ])
    ).

%!  rewrite(+Goal, -Rewritten) is semidet.
%
%   Says a control predicate of the system in fewer constructs.

rewrite(once(Goal), (Goal -> true ; fail)).
rewrite(ignore(Goal), (Goal -> true ; true)).
rewrite(not(Goal), \+ Goal).
rewrite(tnot(Goal), \+ Goal).
rewrite(forall(Condition, Action), \+ (Condition, \+ Action)).
rewrite(phrase(Body, List), phrase(Body, List, [])).
rewrite(phrase(Body, List, Rest), (Start = List, End = Rest, call(Goal))) :-
    strip_module(Body, _, Plain),
    nonvar(Plain),
    dcg_translate_rule((phrase --> Body), (phrase(Start, End) :- Goal)).
rewrite(apply(Closure, Arguments), call(Goal)) :-
    is_list(Arguments),
    add_arguments(Closure, Arguments, Goal).
rewrite(Call, call(Goal)) :-
    compound(Call),
    compound_name_arguments(Call, call, [Closure, First|Rest]),
    add_arguments(Closure, [First|Rest], Goal).

%!  add_arguments(@Closure, +Arguments:list, -Goal) is semidet.
%
%   Fails unless Closure is callable already.

add_arguments(Closure, Arguments, Goal) :-
    callable(Closure),
    (   Closure = Module:Inner
    ->  Goal = Module:Extended,
        add_arguments(Inner, Arguments, Extended)
    ;   Closure =.. Parts,
        append(Parts, Arguments, All),
        Goal =.. All
    ).

%!  lambda(+Goal, -Lambda, -Arguments:list) is semidet.
%
%   Goal applies a lambda of library(yall), written `Free/Parameters>>Body` with Free `{}` where the source has none.

lambda(Goal, Free/Parameters>>Body, Arguments) :-
    compound(Goal),
    compound_name_arguments(Goal, Name, [Left, Body|Arguments]),
    nonvar(Left),
    (   Name == (/)
    ->  Free = Left,
        Parameters = []
    ;   Name == (>>),
        (   Left = Free/Parameters
        ->  true
        ;   Free = {},
            Parameters = Left
        ),
        is_list(Parameters)
    ).
