:- module(hunch_core,
          [ current_program/1, filled/3, load_foreign_part/1,
            % predictions.cpp
            program_new/1, release/1, row_value/3, dataset_size/3, predicted_probabilities/4, predicted_outcome/4,
            learned_probabilities/3,
            % table.cpp
            csv_open/3, csv_row/5,
            % callbacks.cpp
            call_back/2,
            % slots.cpp
            abstract_rows/4, fill_slots/3, free_of_rows/2,
            % grounding.cpp
            grounding_new/1, grounding_allow/3, grounding_edges/2, spend/3, spend_here/2, spend_on_term/3,
            new_atom/3, derive/3, simplified/3,
            strong_components/3, add_fixed_choice/4, add_learnable_choice/5, add_neural_choice/6,
            table_open/4, table_reopen/2, table_close/1, table_pending/3, table_read/2, table_complete/2,
            table_add_answer/5, table_answer/4, table_count/2, tables_abandon/2, tables_expire/1,
            incomplete_reads/2,
            replay_begin/1, replay_end/1, replay_next/1, replay_has_split/1, replay_holds/2, replay_region/2,
            % plans.cpp
            plan_new/5, plan_factored/5, plan_variables/2, plan_probabilities/4, plan_probabilities_under/3,
            search_new/4, search_next/4,
            % explanations.cpp
            plan_nearest/6, replace_file/2,
            % sketches.cpp
            sketch_new/5, sketch_check/1, sketch_bounds/6
          ]).

/** <module> The predicates written in C++ that need no LibTorch

C++ objects reach Prolog as handles. A formula is an integer: 0 is true, 1 is false, and the last bit negates.
*/

%!  load_foreign_part(+Part:atom) is det.
%
%   Loads `libhunch_Part` from the pack that holds this library.

load_foreign_part(Part) :-
    module_property(hunch_core, file(Here)),
    file_directory_name(Here, Folder),
    current_prolog_flag(arch, Architecture),
    current_prolog_flag(shared_object_extension, Extension),
    format(atom(File), '~w/../../lib/~w/libhunch_~w.~w', [Folder, Architecture, Part, Extension]),
    open_shared_object(File, Library),
    call_shared_object_function(Library, install_hunch).

%!  current_program(-Program) is det.
%
%   The data sets, networks and learned probabilities in use. A C++ host gives each runtime its own. It is kept in a
%   flag, so that a thread inherits its parent's.

current_program(Program) :-
    current_prolog_flag(hunch_program, Program).

%!  filled(+Rows:list, +Shape, -Term) is semidet.
%
%   Term is Shape with Rows in its slots. Without rows it is not walked.

filled([], Term, Term) :- !.
filled(Rows, Shape, Term) :-
    fill_slots(Rows, Shape, Term).

start :-
    load_foreign_part(core),
    program_new(Program),
    create_prolog_flag(hunch_program, Program, [type(atom), keep(true)]).

:- initialization(start, now).
