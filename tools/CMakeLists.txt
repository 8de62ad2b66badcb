lanec_tool(lanec-run USES lanec_amdgpu_sim)
lanec_tool(lanec USES lanec_driver)
