:- module(hunch_neural,
          [ % model.cpp
            declare_idx/6, declare_layers/4, write_model/5, read_model/6,
            % training.cpp
            examples_new/1, examples_count/2, examples_add/4, trainer_new/4, trainer_advance/5
          ]).

/** <module> The predicates written in C++ that need LibTorch

Loading LibTorch takes longer than most queries, so other modules autoload this one.
*/

:- use_module(core, [load_foreign_part/1]).

:- initialization(load_foreign_part(neural), now).
